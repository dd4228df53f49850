// Turns the simulation's reports (contacts, crossings, removals and so on) into protocol events.
#ifndef JOUNCE_SERVER_CHANGES_SIM_EVENTS_H
#define JOUNCE_SERVER_CHANGES_SIM_EVENTS_H

#include "server/state/server_state.h"

SimListener sim_events_make_listener(ServerState *server);

#endif
