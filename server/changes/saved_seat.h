// Converts a seat to and from the SavedSeat of checkpoints and the log. This covers all its fields
// but its owned bodies and relay messages.
#ifndef JOUNCE_SERVER_CHANGES_SAVED_SEAT_H
#define JOUNCE_SERVER_CHANGES_SAVED_SEAT_H

#include "server/state/server_state.h"

// The limit on a saved count of ticks, events or seats. It is far from where one would wrap.
#define SAVED_MAX_COUNT 0x1p62

// A SavedSeat with what it points to.
typedef struct SavedSeatStorage {
  Pb(SavedSeat) saved;
  Pb(SavedQuota) quota;
} SavedSeatStorage;

Pb(SavedSeat) * seat_describe(const Seat *seat, SavedSeatStorage *storage);
// Validates `saved`, and copies it into `seat`, or into a new seat if that is NULL. Returns the
// seat, or NULL on failure.
Seat *seat_read(ServerState *server, const Pb(SavedSeat) * saved, Seat *seat, Status *status);
bool seats_read_tokens(Seats *seats, const Pb(UsedTokens) * saved, Status *status);

#endif
