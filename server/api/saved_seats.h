// A seat's own fields as checkpoints and the log both hold them: all but its holdings and messages.
#ifndef JOUNCE_API_SAVED_SEATS_H
#define JOUNCE_API_SAVED_SEATS_H

#include "api/host.h"

// A SavedSeat with what it points to.
typedef struct SeatReport {
  Pb(SavedSeat) saved;
  Pb(SavedQuota) quota;
} SeatReport;

Pb(SavedSeat) * seat_describe(const Seat *seat, SeatReport *report);
// Sets those fields of `seat`, or with NULL of a new one, and returns it. It checks all that it
// takes.
Seat *seat_read(Host *host, const Pb(SavedSeat) * saved, Seat *seat, Status *status);
bool seats_read_tokens(Seats *seats, const Pb(UsedTokens) * saved, Status *status);

#endif
