// The clients that have been admitted. A token creates a seat, which outlives its connection by a
// grace period so that the client can resume it with a ticket.
#ifndef JOUNCE_SERVER_SESSION_SEATS_H
#define JOUNCE_SERVER_SESSION_SEATS_H

#include <openssl/sha.h>

#include "common/base/hash_map.h"
#include "common/base/token_bucket.h"
#include "server/auth/keyring.h"
#include "server/events/relay_history.h"
#include "server/session/scene_view.h"

#define TICKET_DIGITS 64

typedef struct Session Session;

typedef struct OwnedBody {
  uint64_t body;
  // the player spawned it, so it counts against the quota and is removed with the seat
  bool is_own_spawn;
  uint64_t neutral_tick; // the tick at which its controls go neutral; 0 for never
} OwnedBody;

// See player_view.h. A zeroed view is a new one.
typedef struct PlayerView {
  uint64_t follow; // as the subscription requested, as is `requested_range`
  float requested_range;
  bool has_center;
  bool is_on_owned_body; // the centre is where one of the player's bodies is, or last was
  Point center;
  uint64_t body; // the body that the view was last centred on
  uint64_t moved_ns;
  SceneView scene;
} PlayerView;

typedef struct Seat {
  struct Seat *next;
  struct Seat *next_player; // in the list of players whose worlds have, or had, the same index
  uint64_t number;          // identifies the seat in the log
  Grant grant;
  uint64_t audience; // the player's id in fog rules and in the roster
  PlayerView view;
  TokenBucket spawn_bucket;
  char ticket[TICKET_DIGITS + 1]; // empty after a restart, since checkpoints hold only its digest
  uint8_t ticket_digest[SHA256_DIGEST_LENGTH];
  // The ticket that the seat was resumed with still works, since the welcome that carries the new
  // ticket may be lost.
  bool has_previous_ticket;
  uint8_t previous_ticket_digest[SHA256_DIGEST_LENGTH];
  Session *session;       // NULL during the grace period
  uint64_t grace_ends_ns; // when the grace period ends; 0 before the first one
  bool is_leaving;
  uint32_t meshes_made;
  OwnedBody *owned_bodies;
  uint32_t owned_body_count;
  RelayHistory relay_history;
  TokenBucket relay_bucket; // limits the bytes that the player relays to logic
  uint64_t relays_accepted; // the count of messages that the player has relayed to logic
  bool is_resumed;          // the current connection resumed the seat and did not create it
} Seat;

typedef struct SeatsConfig {
  Keyring *keys; // NULL on a server with no key
  const char *audience;
  uint32_t grace_seconds;
} SeatsConfig;

typedef struct Seats {
  SeatsConfig config;
  Seat *first;
  Seat **players;          // the head of a list for each world index
  Bytes all;               // pointers to all seats, in no order
  HashMap index_by_number; // from a seat's number to its index in `all`
  uint64_t last_number;
  HashMap used_tokens;   // from a token's id to its expiry time
  uint32_t sweep_at;     // the size of `used_tokens` at which expired tokens are next dropped
  atomic_bool is_closed; // refuses clients that have no seat yet, except logic. Any thread
} Seats;

void seats_init(Seats *seats, uint32_t max_worlds);
void seats_deinit(Seats *seats);

// These take the text of a token and of a ticket. Both return a seat with a new ticket, and the
// seat may still have an earlier session. A player has one seat in a world, however many tokens it
// brings. `used` is set to the token's entry in `used_tokens`.
Seat *seats_enter(Seats *seats, const Sim *sim, const char *text, HashMapEntry *used,
                  Status *status);
Seat *seats_resume(Seats *seats, const Sim *sim, const char *ticket, Status *status);

// Sets the error that says that the server is draining. Returns false.
bool seats_fail_as_closed(Status *status);

// Adds an empty seat with no ticket. `number` must be unused; 0 takes the next number.
Seat *seats_add(Seats *seats, const Grant *grant, uint64_t number);
// Returns NULL if no seat has that number.
Seat *seats_find(const Seats *seats, uint64_t number);
// Frees the seat, which invalidates its ticket.
void seats_remove(Seats *seats, Seat *seat);

// Iterates over a world's players. Pass NULL to get the first; returns NULL after the last.
Seat *seats_next_player(const Seats *seats, const World *world, const Seat *previous);
// Returns NULL if the world has no such player.
Seat *seats_find_player(const Seats *seats, const World *world, const char *name);
// Sets the error that says that the world has no such player. Returns false.
bool seats_fail_for_player(const World *world, const char *name, const char *field, Status *status);

OwnedBody *seat_find_owned_body(const Seat *seat, uint64_t body);

void seat_add_owned_body(Seat *seat, const World *world, uint64_t body, bool is_own_spawn);
// Makes the controls of an owned vehicle go neutral after a timeout, unless the player sets them
// again.
void seat_lease_controls(const Seat *seat, const World *world, uint64_t body);
// Drops the bodies that no longer exist from the seat's list.
void seat_prune_owned_bodies(Seat *seat, const World *world);

#endif
