// Carries one peer's messages over a stream socket, through TLS and WebSocket if its endpoint uses
// them.
#ifndef JOUNCE_NET_CONNECTION_H
#define JOUNCE_NET_CONNECTION_H

#include "net/lane.h"
#include "net/listener.h"
#include "net/tls.h"
#include "net/upgrade.h"

// Limits the unadmitted connections from each address. All endpoints share one, so it also lists
// the connections that have input.
typedef struct Lobby {
  uint32_t most_each;
  Table counts; // unadmitted connections, by source address
  Bytes readers; // connections that have read something in this iteration of the event loop
} Lobby;

// A listener for game clients.
typedef struct Door {
  Listener listener;
  Hub *hub;
  Lobby *limiter;
  SSL_CTX *tls;           // NULL for none
  const Origins *origins; // NULL unless the endpoint speaks WebSocket
  Lanes lanes;
} Door;

extern const Carriage connection_carriage;

// The connection callback for a listener whose data is the GameEndpoint.
void connection_accept(uv_stream_t *listening, int error);

// Call in each iteration of the event loop, after it polls and before it closes handles.
void connections_take_input(Lobby *limiter, Crew *thread_pool);

// Says goodbye, and closes after a moment for that to arrive. `user` is a peer's `connection`.
void connection_dismiss(void *user, const Status *reason);

#endif
