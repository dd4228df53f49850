// Clients joining, dropping, resuming and leaving their seats, and the effects on the seat's world:
// events for logic, controls that expire and bodies that are removed.
#ifndef JOUNCE_API_PRESENCE_H
#define JOUNCE_API_PRESENCE_H

#include "api/host.h"

// Gives a seat to a session, and disconnects any session that had it. `used_token` is zeroed when
// the client resumed with a ticket.
void presence_arrive(Host *host, Seat *seat, Session *session, TableEntry used_token);
// Call for any request after the hello. That proves that the client has its new ticket, so the
// previous ticket stops working.
void presence_confirm(Host *host, Seat *seat);
// Call when the seat's session has ended. Starts the grace period, or ends the seat if it gets
// none.
void presence_depart(Host *host, Seat *seat);
// Ends the seat at once, and sends its session the goodbye.
void presence_kick(Host *host, Seat *seat, const Status *goodbye);

// Logs a seat's counters and flags, after a change that no logged request covers.
void presence_log_seat(Host *host, const Seat *seat);
// Applies a SeatChange record from the log.
bool presence_replay(Host *host, const Pb(SeatChange) * change, Status *status);

// Call before each tick. Ends the seats whose grace period is over.
void presence_tend(Host *host);
// Call right after each tick, in a replay too. Sets the controls whose lease has expired to
// neutral.
void presence_lapse_controls(Host *host);

// Takes a body away from a seat. The body's controls go neutral if the player had set them, or if
// the player is driving it and `keep_driving` is false.
void presence_release(Host *host, World *world, Seat *seat, Holding *owned, bool keep_driving);

#endif
