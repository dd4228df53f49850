// Applies the inputs of the connections that drive vehicles, and logs the controls that result.
#ifndef JOUNCE_SERVER_CHANGES_DRIVING_H
#define JOUNCE_SERVER_CHANGES_DRIVING_H

#include "server/state/server_state.h"

// Call just before a tick, once the due worlds are marked. Applies each driver's input, and asks
// the device for the DrivenBodyState of each driven vehicle.
void server_apply_inputs(ServerState *server);

// Sets a vehicle's controls outside of any request, and logs the change.
void server_set_controls(ServerState *server, World *world, uint64_t body, Controls controls);

// Sets the vehicle's controls to neutral. Does nothing if the session drives none.
void session_stop_driving(ServerState *server, Session *session);

#endif
