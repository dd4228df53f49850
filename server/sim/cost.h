// Shares out the time of each submission among the worlds that it stepped. The device cannot time
// one world apart from the others. So every few ticks it counts what each gave it to do, and each
// pass's time is shared out by the count that the pass depends on. For the rest of sim/.
#ifndef JOUNCE_SIM_COST_H
#define JOUNCE_SIM_COST_H

#include "sim/world.h"

// For GpuWork.tallied_worlds, in a submission that steps the due worlds of `places`.
uint32_t cost_plan(const Sim *sim, Range places);
void cost_charge(Sim *sim, Range places, const GpuResult *result, double seconds);
// Once all of a world's tick has been charged.
void cost_end_tick(World *world);

#endif
