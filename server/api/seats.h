// Who has been let in. A seat is made by a token, and outlives its connection by a grace period.
#ifndef JOUNCE_API_SEATS_H
#define JOUNCE_API_SEATS_H

#include <openssl/sha.h>

#include "api/keyring.h"
#include "api/letter.h"
#include "api/scene_view.h"
#include "base/bucket.h"
#include "base/table.h"

#define TICKET_DIGITS 64

typedef struct Session Session;

typedef struct Holding {
  uint64_t body;
  bool is_own_spawn;     // so it counts against the quota, and goes with the seat
  uint64_t neutral_tick; // at which its controls lapse; 0 for none
} Holding;

// See player_view.h. Zeros are a new one.
typedef struct PlayerView {
  uint64_t follow; // these two are as its subscription asks
  float asked_range;
  bool has_center;
  bool is_on_own; // the centre is where a body of its own is, or last was
  Point center;
  uint64_t body; // that it was last centred on,
  uint64_t moved_ns;
  SceneView scene;
} PlayerView;

typedef struct Seat {
  struct Seat *next;
  struct Seat *next_player; // among those whose worlds have, or had, the same place
  uint64_t number;          // by which the log names it
  Grant grant;
  uint64_t audience; // of its player
  PlayerView view;
  Bucket spawns;
  char ticket[TICKET_DIGITS + 1]; // empty after a restart, since checkpoints hold only its digest
  uint8_t ticket_digest[SHA256_DIGEST_LENGTH];
  // The ticket that it was resumed with still works, since the welcome with the next may be lost.
  bool has_previous_ticket;
  uint8_t previous_ticket_digest[SHA256_DIGEST_LENGTH];
  Session *session; // NULL in its grace period
  uint64_t ends_ns; // of that period; 0 before the first
  bool is_leaving;
  uint32_t meshes_made;
  Holding *holdings;
  uint32_t holding_count;
  Letterbox letters;
  Bucket relayed_bytes;  // that the player has sent,
  uint64_t relays_taken; // and the count of its messages
  bool is_resumed;       // by the connection that has it now
} Seat;

typedef struct SeatsConfig {
  Keyring *keys; // NULL for none
  const char *audience;
  uint32_t grace_seconds;
} SeatsConfig;

typedef struct Seats {
  SeatsConfig config;
  Seat *first;
  Seat **players; // by the place of their world
  Bytes all;      // pointers to them, in no order
  Table places;   // in that list, by number
  uint64_t last_number;
  Table used_tokens;     // to when each expires
  uint32_t sweep_at;     // the count of those at which the expired are next dropped
  atomic_bool is_closed; // to all who have no seat yet, but for logic. Any thread
} Seats;

void seats_init(Seats *seats, uint32_t max_worlds);
void seats_deinit(Seats *seats);

// Each takes the text of a token or a ticket. It gives a seat with a new ticket, which may still
// have an earlier session in it. A player has one seat in a world, however many tokens it brings.
// `used` is set to the token's entry of `used_tokens`.
Seat *seats_enter(Seats *seats, const Sim *sim, const char *text, TableEntry *used, Status *status);
Seat *seats_resume(Seats *seats, const Sim *sim, const char *ticket, Status *status);

// Says that the server is draining. Returns false.
bool seats_fail_as_closed(Status *status);

// An empty one, with no ticket. No other may have its `number`; 0 gives it the next.
Seat *seats_add(Seats *seats, const Grant *grant, uint64_t number);
// NULL if there is none.
Seat *seats_find(const Seats *seats, uint64_t number);
// Frees it, and so ends its ticket.
void seats_remove(Seats *seats, Seat *seat);

// Steps through a world's players, from NULL to NULL.
Seat *seats_next_player(const Seats *seats, const World *world, const Seat *previous);
// NULL if there is none.
Seat *seats_find_player(const Seats *seats, const World *world, const char *name);
// Says that there is none. Returns false.
bool seats_fail_for_player(const World *world, const char *name, const char *field, Status *status);

Holding *seat_find_holding(const Seat *seat, uint64_t body);

void seat_hold(Seat *seat, const World *world, uint64_t body, bool is_own_spawn);
// Has the controls of a vehicle that it holds lapse, unless the player sets them again in time.
void seat_lease_controls(const Seat *seat, const World *world, uint64_t body);
// Forgets the bodies that are gone.
void seat_prune(Seat *seat, const World *world);

#endif
