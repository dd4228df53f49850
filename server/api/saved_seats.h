// Converts a seat to and from the SavedSeat of checkpoints and the log. This covers all its fields
// but its owned bodies and relay messages.
#ifndef JOUNCE_API_SAVED_SEATS_H
#define JOUNCE_API_SAVED_SEATS_H

#include "api/host.h"

// A SavedSeat with what it points to.
typedef struct SeatReport {
  Pb(SavedSeat) saved;
  Pb(SavedQuota) quota;
} SeatReport;

Pb(SavedSeat) * seat_describe(const Seat *seat, SeatReport *storage);
// Validates `saved`, and copies it into `seat`, or into a new seat if that is NULL. Returns the
// seat, or NULL on failure.
Seat *seat_read(Host *host, const Pb(SavedSeat) * saved, Seat *seat, Status *status);
bool seats_read_tokens(Seats *seats, const Pb(UsedTokens) * saved, Status *status);

#endif
