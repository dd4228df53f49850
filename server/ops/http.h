// The operator's port: /healthz, /readyz and /metrics, one request a connection.
#ifndef JOUNCE_SERVER_OPS_HTTP_H
#define JOUNCE_SERVER_OPS_HTTP_H

#include <uv.h>

#include "server/ops/metrics.h"

typedef struct HttpConnection HttpConnection;

// To initialize it, set the first two members and zero the rest.
typedef struct HttpServer {
  const PeerSet *peer_set;
  const ReloadStats *reloads;
  HttpConnection *connections;
} HttpServer;

// The connection callback for a listener whose data is the HttpServer.
void http_accept(uv_stream_t *listening, int error);
void http_close_all(HttpServer *http);

#endif
