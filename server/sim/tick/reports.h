// Passes a tick's reports to the listener, and removes the lost bodies and broken joints. Internal
// to sim/.
#ifndef JOUNCE_SERVER_SIM_TICK_REPORTS_H
#define JOUNCE_SERVER_SIM_TICK_REPORTS_H

#include "server/sim/world.h"

// The worlds must be at their new ticks.
void reports_deliver(Sim *sim, Report *reports, uint32_t count);
// Removes the bodies whose lifetimes have ended.
void reports_expire(Sim *sim, World *world);

#endif
