// Knows when a tick would change nothing, so that sleeping worlds cost no work on the device.
//
// The tick in which the last body falls asleep still changes it. Once the next has moved nothing
// either, every further one would repeat that one, until the host changes something.
#ifndef JOUNCE_GPU_STILLNESS_H
#define JOUNCE_GPU_STILLNESS_H

#include "gpu/store.h"

// It starts zero-initialized.
typedef struct Stillness {
  GpuWork tick; // What was last stepped.
  uint32_t count; // How many ticks of that in a row moved nothing.
} Stillness;

// Call it for each submission, before recording. Returns whether its tick can be left out.
bool stillness_holds(Stillness *skip, const Store *store, const GpuWork *work);
// Call it after each tick that was not left out.
void stillness_learn(Stillness *skip, const Counters *counters);

#endif
