// Steps the due worlds on the device: in one submission, or in several if they do not fit its pools
// together. So only a world that is past a limit by itself has a shortfall. Internal to sim/.
#ifndef JOUNCE_SERVER_SIM_TICK_STEP_H
#define JOUNCE_SERVER_SIM_TICK_STEP_H

#include "server/sim/world.h"

// Also reads the wanted worlds back into `frame`, unless that is NULL, and does `readbacks` full
// body readbacks. Leaves the tick's reports in Sim.reports, and any limit that a world hit in its
// Shortfall. Fails only if the device is lost.
bool step_due_worlds(Sim *sim, Frame *frame, uint32_t readbacks, Status *status);

// The most crossings that one world may report in a tick.
uint64_t step_crossing_limit(const Sim *sim);

#endif
