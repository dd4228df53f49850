// A whole daemon but for its sockets, in which the caller's thread does the work of both the
// simulation thread and the I/O thread. It checks what every client is promised: each message can
// be decoded, each request is answered, and all is given back in the end.
#ifndef JOUNCE_TESTS_FUZZ_THEATRE_H
#define JOUNCE_TESTS_FUZZ_THEATRE_H

#include "server/replay/replayer.h"
#include "server/transport/lane.h"
#include "server/transport/peer.h"
#include "tests/fuzz/target.h"

#define THEATRE_CLIENTS 6

typedef struct Theatre Theatre;

typedef struct Client {
  Theatre *theatre;
  Peer *peer; // NULL while it has no connection
  Lane *lane;
  LaneKeys keys;
  char ticket[TICKET_DIGITS + 1];
  uint32_t unanswered;
  uint32_t refusals;
  void (*overhear)(const uint8_t *message, size_t size); // may be NULL
} Client;

struct Theatre {
  SimLoop sim_loop;
  PeerSet peer_set;
  LaneSocket *lanes; // the caller's; NULL for none
  Client clients[THEATRE_CLIENTS];
  uint32_t tokens;
};

// It has a key. The second has the world of a daemon with no file.
Theatre *theatre_create(void);
Theatre *theatre_create_with_world(void);
void theatre_destroy(Theatre *theatre);

// It must have no world.
bool theatre_restore(Theatre *theatre, const Bytes *checkpoint, Status *status);
// Goes on from what a replayer has brought back, and destroys that.
void theatre_resume(Theatre *theatre, Replayer *replayer);
// Hangs up on everyone, and starts again from a checkpoint, which must be accepted.
void theatre_restart(Theatre *theatre);

// Gives the client a peer that has yet to say hello.
void theatre_connect(Theatre *theatre, Client *client);
void theatre_hang_up(Client *client);
void theatre_send(Client *client, const Pb(Request) * request);
// The token for a move, with a NUL behind it.
Bytes theatre_sign(Theatre *theatre, const Fuzz__Move *move);

// Until every request has been served, and every job is done.
void theatre_settle(Theatre *theatre);
// Of the real-time clock. A count that is too large stands for a long wait.
void theatre_tick(Theatre *theatre, uint32_t count);
void theatre_play(Theatre *theatre, const Fuzz__Script *script);

#endif
