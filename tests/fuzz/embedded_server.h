// A whole daemon without its sockets. The caller's thread does the work of both the simulation
// thread and the I/O thread. It checks what every client is promised: each message can be decoded,
// each request is answered, and everything is freed in the end.
#ifndef JOUNCE_TESTS_FUZZ_EMBEDDED_SERVER_H
#define JOUNCE_TESTS_FUZZ_EMBEDDED_SERVER_H

#include "server/replay/replayer.h"
#include "server/transport/lane.h"
#include "server/transport/peer.h"
#include "tests/fuzz/target.h"

#define EMBEDDED_CLIENTS 6

typedef struct EmbeddedServer EmbeddedServer;

typedef struct EmbeddedClient {
  EmbeddedServer *embedded;
  Peer *peer; // NULL while it has no connection
  Lane *lane;
  LaneKeys keys;
  char ticket[TICKET_DIGITS + 1];
  uint32_t unanswered;
  uint32_t refusals;
  void (*on_message)(const uint8_t *message, size_t size); // may be NULL
} EmbeddedClient;

struct EmbeddedServer {
  SimLoop sim_loop;
  PeerSet peer_set;
  LaneSocket *lanes; // the caller's; NULL for none
  EmbeddedClient clients[EMBEDDED_CLIENTS];
  uint32_t tokens;
};

// Both require tokens. The second has the default world of a daemon with no world file.
EmbeddedServer *embedded_server_create(void);
EmbeddedServer *embedded_server_create_with_world(void);
void embedded_server_destroy(EmbeddedServer *embedded);

// The server must have no world.
bool embedded_server_restore(EmbeddedServer *embedded, const Bytes *checkpoint, Status *status);
// Continues from the state that a replayer has restored, and destroys the replayer.
void embedded_server_resume(EmbeddedServer *embedded, Replayer *replayer);
// Disconnects every client, and starts again from a checkpoint, which must be accepted.
void embedded_server_restart(EmbeddedServer *embedded);

// Gives the client a peer that has yet to say hello.
void embedded_server_connect(EmbeddedServer *embedded, EmbeddedClient *client);
void embedded_server_disconnect(EmbeddedClient *client);
void embedded_server_send(EmbeddedClient *client, const Pb(Request) * request);
// The token for a action, ending with a NUL.
Bytes embedded_server_sign(EmbeddedServer *embedded, const Fuzz__Action *action);

// Returns once every request has been served, and every job is done.
void embedded_server_run_until_idle(EmbeddedServer *embedded);
// Advances the clock, and ticks the running worlds. A count that is too large stands for a long
// wait.
void embedded_server_tick(EmbeddedServer *embedded, uint32_t count);
void embedded_server_play(EmbeddedServer *embedded, const Fuzz__Script *script);

#endif
