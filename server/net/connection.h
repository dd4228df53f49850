// Carries one peer's messages over a stream socket, through TLS and WebSocket if its door has them.
#ifndef JOUNCE_NET_CONNECTION_H
#define JOUNCE_NET_CONNECTION_H

#include "net/lane.h"
#include "net/listener.h"
#include "net/tls.h"
#include "net/upgrade.h"

// What the connections of all doors share.
typedef struct Lobby {
  uint32_t most_each;
  Table counts;  // of those that have yet to be admitted, by where they come from
  Bytes readers; // those that have read something in this turn of the loop
} Lobby;

// A listener for games.
typedef struct Door {
  Listener listener;
  Hub *hub;
  Lobby *lobby;
  SSL_CTX *tls;           // NULL for none
  const Origins *origins; // NULL unless it speaks WebSocket
  Lanes lanes;
} Door;

extern const Carriage connection_carriage;

// For a listener whose data is the Door.
void connection_accept(uv_stream_t *server, int error);

// For each turn of the loop, between its polling and its closing of handles.
void connections_take_input(Lobby *lobby, Crew *crew);

// Says goodbye, and closes after a moment for that to arrive.
void connection_dismiss(void *carrier, const Status *reason);

#endif
