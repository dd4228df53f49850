// Writes the body of /metrics, in Prometheus's text format. I/O thread only.
#ifndef JOUNCE_SERVER_OPS_METRICS_H
#define JOUNCE_SERVER_OPS_METRICS_H

#include "server/transport/peer.h"

typedef struct ReloadStats {
  uint64_t count;
  uint64_t failures;
  double certificate_expires; // in seconds since 1970; 0 with no TLS
} ReloadStats;

void metrics_write(const PeerSet *peer_set, const ReloadStats *reloads, Bytes *body);

#endif
