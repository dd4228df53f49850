// Carries one peer's messages over a stream socket, through TLS and WebSocket if its endpoint uses
// them.
#ifndef JOUNCE_SERVER_TRANSPORT_CONNECTION_H
#define JOUNCE_SERVER_TRANSPORT_CONNECTION_H

#include "common/crypto/tls.h"
#include "server/transport/lane.h"
#include "server/transport/listener.h"
#include "server/transport/upgrade.h"

// Limits the unadmitted connections from each address. All endpoints share one, so it also lists
// the connections that have input.
typedef struct HandshakeLimiter {
  uint32_t max_per_address;
  HashMap counts; // unadmitted connections, by source address
  Bytes readers;  // connections that have read something in this iteration of the event loop
} HandshakeLimiter;

// A listener for game clients.
typedef struct GameEndpoint {
  Listener listener;
  PeerSet *peer_set;
  HandshakeLimiter *limiter;
  SSL_CTX *tls;                // NULL for none
  const OriginPolicy *origins; // NULL unless the endpoint speaks WebSocket
  LaneSocket lanes;
} GameEndpoint;

extern const Transport connection_transport;

// The connection callback for a listener whose data is the GameEndpoint.
void connection_accept(uv_stream_t *listening, int error);

// Call in each iteration of the event loop, after it polls and before it closes handles.
void connections_take_input(HandshakeLimiter *limiter, ThreadPool *thread_pool);

// Says goodbye, and closes after a moment for that to arrive. `user` is a peer's `connection`.
void connection_dismiss(void *user, const Status *reason);

#endif
