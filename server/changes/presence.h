// Clients joining, dropping, resuming and leaving their seats, and the effects on the seat's world:
// events for logic, controls that expire and bodies that are removed.
#ifndef JOUNCE_SERVER_CHANGES_PRESENCE_H
#define JOUNCE_SERVER_CHANGES_PRESENCE_H

#include "server/state/server_state.h"

// Gives a seat to a session, and disconnects any session that had it. `used_token` is zeroed when
// the client resumed with a ticket.
void presence_connect(ServerState *server, Seat *seat, Session *session, HashMapEntry used_token);
// Call for any request after the hello. That proves that the client has its new ticket, so the
// previous ticket stops working.
void presence_confirm_ticket(ServerState *server, Seat *seat);
// Call when the seat's session has ended. Starts the grace period, or ends the seat if it gets
// none.
void presence_disconnect(ServerState *server, Seat *seat);
// Ends the seat at once, and sends its session the goodbye.
void presence_kick(ServerState *server, Seat *seat, const Status *goodbye);

// Logs a seat's counters and flags, after a change that no logged request covers.
void presence_log_seat(ServerState *server, const Seat *seat);
// Applies a SeatChange record from the log.
bool presence_replay(ServerState *server, const Pb(SeatChange) * change, Status *status);

// Call before each tick. Ends the seats whose grace period is over.
void presence_expire_seats(ServerState *server);
// Call right after each tick, in a replay too. Sets the controls whose lease has expired to
// neutral.
void presence_expire_controls(ServerState *server);

// Takes a body away from a seat. The body's controls go neutral if the player had set them, or if
// the player is driving it and `keep_driving` is false.
void presence_release_body(ServerState *server, World *world, Seat *seat, OwnedBody *owned,
                           bool keep_driving);

#endif
