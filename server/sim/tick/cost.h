// Divides the time of each submission among the worlds that it stepped. The device cannot time one
// world apart from the others. So every few ticks it counts each world's workload, and each pass's
// time is divided in proportion to the count that the pass depends on. Internal to sim/.
#ifndef JOUNCE_SERVER_SIM_TICK_COST_H
#define JOUNCE_SERVER_SIM_TICK_COST_H

#include "server/sim/world.h"

// Returns GpuWork.measured_worlds for a submission that steps the due worlds in a range of world
// indices.
uint32_t cost_count_measured_worlds(const Sim *sim, Range worlds);
void cost_charge(Sim *sim, Range worlds, const GpuResult *result, double seconds);
// Call it once all of a world's tick has been charged.
void cost_end_tick(World *world);

#endif
