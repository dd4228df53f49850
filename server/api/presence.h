// The comings and goings of whoever has a seat, and what they do to its world: the events that tell
// logic, the controls that lapse and the bodies that go.
#ifndef JOUNCE_API_PRESENCE_H
#define JOUNCE_API_PRESENCE_H

#include "api/host.h"

// Gives a seat to a session, in place of any that has it. `used_token` is zeros for a ticket.
void presence_arrive(Host *host, Seat *seat, Session *session, TableEntry used_token);
// For anything that the session sends after its hello: it has the new ticket, so the old one ends.
void presence_confirm(Host *host, Seat *seat);
// For when its session has ended. Starts its grace period, or else ends it.
void presence_depart(Host *host, Seat *seat);
// Ends it at once, and gives its session the goodbye.
void presence_kick(Host *host, Seat *seat, const Status *goodbye);

// Logs a seat's counts and flags, where no logged request has changed them.
void presence_log_seat(Host *host, const Seat *seat);
// Does again what a record of the log says.
bool presence_replay(Host *host, const Pb(SeatChange) * change, Status *status);

// Before each tick: ends grace periods.
void presence_tend(Host *host);
// Right after each tick, in a replay too: lets controls lapse.
void presence_lapse_controls(Host *host);

// Takes a body from a seat. Its controls go neutral if the player had set them, or if it drives the
// body and does not `keep_driving`.
void presence_release(Host *host, World *world, Seat *seat, Holding *holding, bool keep_driving);

#endif
