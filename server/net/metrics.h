// Writes the body of /metrics, in Prometheus's text format. I/O thread only.
#ifndef JOUNCE_NET_METRICS_H
#define JOUNCE_NET_METRICS_H

#include "api/peer.h"

typedef struct Reloads {
  uint64_t count;
  uint64_t failures;
  double certificate_expires; // in seconds since 1970; 0 with no TLS
} Reloads;

void metrics_write(const Hub *hub, const Reloads *reloads, Bytes *body);

#endif
