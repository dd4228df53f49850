// The operator's port: /healthz, /readyz and /metrics, one request a connection.
#ifndef JOUNCE_NET_HTTP_H
#define JOUNCE_NET_HTTP_H

#include <uv.h>

#include "net/metrics.h"

typedef struct Probe Probe;

// To initialize it, set the first two members and zero the rest.
typedef struct Http {
  const Hub *hub;
  const Reloads *reloads;
  Probe *probes;
} Http;

// The connection callback for a listener whose data is the HttpServer.
void http_accept(uv_stream_t *listening, int error);
void http_close_all(Http *http);

#endif
