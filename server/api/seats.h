// Who has been let in. A seat is made by a token, and outlives its connection by a grace period.
#ifndef JOUNCE_API_SEATS_H
#define JOUNCE_API_SEATS_H

#include "api/token.h"
#include "base/table.h"

#define TICKET_DIGITS 64

typedef struct Session Session;

typedef struct Holding {
  uint64_t body;
  bool is_own_spawn;     // so it counts against the quota, and goes with the seat
  uint64_t neutral_tick; // at which its controls lapse; 0 for none
} Holding;

typedef struct Seat {
  struct Seat *next;
  Grant grant;
  char ticket[TICKET_DIGITS + 1];
  Session *session; // NULL in its grace period
  uint64_t ends_ns; // of that period
  bool is_leaving;
  uint32_t meshes_made;
  Holding *holdings;
  uint32_t holding_count;
} Seat;

typedef struct SeatsConfig {
  Bytes key; // empty for none
  const char *audience;
  uint32_t grace_seconds;
} SeatsConfig;

// Zeros but for the settings are none.
typedef struct Seats {
  SeatsConfig config;
  Seat *first;
  Table used_tokens; // to when each expires
  uint32_t sweep_at; // the count of those at which the expired are next dropped
} Seats;

void seats_deinit(Seats *seats);

// Each takes the text of a token or a ticket. It gives a seat with a new ticket, which may still
// have an earlier session in it. A player has one seat in a world, however many tokens it brings.
Seat *seats_enter(Seats *seats, const Sim *sim, const char *text, Status *status);
Seat *seats_resume(Seats *seats, const Sim *sim, const char *ticket, Status *status);

// Starts its grace period.
void seat_vacate(const Seats *seats, Sim *sim, Seat *seat);

// Before each tick: ends grace periods, and lets controls lapse.
void seats_tend(Seats *seats, Sim *sim);

// NULL if there is none.
Seat *seats_find_player(const Seats *seats, uint32_t world, const char *name);
Holding *seat_find_holding(const Seat *seat, uint64_t body);

void seat_hold(Seat *seat, const World *world, uint64_t body, bool is_own_spawn);
// Has the controls of a vehicle that it holds lapse, unless the player sets them again in time.
void seat_lease_controls(const Seat *seat, const World *world, uint64_t body);
// Sets its controls to neutral, if the player had set them.
void seat_release(Sim *sim, World *world, Seat *seat, Holding *holding);
// Forgets the bodies that are gone.
void seat_prune(Seat *seat, const World *world);

#endif
