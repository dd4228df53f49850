// Times each kernel of a submission alone.
#ifndef JOUNCE_GPU_PROFILER_H
#define JOUNCE_GPU_PROFILER_H

#include "gpu/gpu.h"
#include "gpu/kernels.h"
#include "shaders/physics/records/counters.h"

typedef struct Profiler Profiler;

typedef struct KernelCost {
  uint32_t dispatches;
  double ms;
} KernelCost;

typedef struct Profile {
  KernelCost costs[PASS_COUNT]
                  [KERNEL_COUNT + 1]; // A pass's last entry is the time outside its kernels.
  Counters counters;
} Profile;

// While it exists, submissions are slower: each is recorded anew, and no kernels overlap.
Profiler *profiler_create(Gpu *gpu, Status *status);
void profiler_destroy(Profiler *profiler);

// Reads the profile of the last submission.
bool profiler_read(const Profiler *profiler, Profile *profile, Status *status);

#endif
