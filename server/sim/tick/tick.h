// One tick of the simulation, from the submission to the delivery of its reports.
#ifndef JOUNCE_SERVER_SIM_TICK_TICK_H
#define JOUNCE_SERVER_SIM_TICK_TICK_H

#include "server/sim/sim.h"

// Steps the worlds marked `due`, reads back those marked `wanted`, and clears both marks. `*frame`
// is the caller's until frame_release. It is NULL if no world is wanted or every frame is held.
bool sim_tick(Sim *sim, Frame **frame, Status *status);

#endif
