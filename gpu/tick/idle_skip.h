// Knows when a tick would change nothing, so that sleeping worlds cost no work on the device.
//
// The tick in which the last body falls asleep still changes it. Once the next has moved nothing
// either, every further one would repeat that one, until the host changes something.
#ifndef JOUNCE_GPU_TICK_IDLE_SKIP_H
#define JOUNCE_GPU_TICK_IDLE_SKIP_H

#include "gpu/store.h"

// It starts zero-initialized.
typedef struct IdleSkip {
  GpuWork tick;   // What was last stepped.
  uint32_t count; // How many ticks of that in a row moved nothing.
} IdleSkip;

// Call it for each submission, before recording. Returns whether its tick can be left out.
bool idle_skip_applies(IdleSkip *skip, const Store *store, const GpuWork *work);
// Call it after each tick that was not left out.
void idle_skip_update(IdleSkip *skip, const Counters *counters);

#endif
