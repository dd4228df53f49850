#include "gpu/profiler.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "gpu/context.h"

struct Profiler {
  Encoder *encoder;
  KernelTrace trace;
};

Profiler *profiler_create(Gpu *gpu, Status *status) {
  Profiler *profiler = memory_zeroed(1, sizeof *profiler);
  profiler->encoder = &gpu->encoder;
  profiler->encoder->trace = &profiler->trace;
  if (gpu_timer_init(&profiler->trace.timer, &gpu->device, GPU_TIMER_MAX_LAPS, status)) {
    return profiler;
  }
  profiler_destroy(profiler);
  return NULL;
}

void profiler_destroy(Profiler *profiler) {
  profiler->encoder->trace = NULL;
  gpu_timer_deinit(&profiler->trace.timer);
  free(profiler);
}

bool profiler_read(const Profiler *profiler, Profile *profile, Status *status) {
  const KernelTrace *trace = &profiler->trace;
  double ms[GPU_TIMER_MAX_LAPS];
  if (!gpu_timer_read(&trace->timer, trace->count, ms, status)) {
    return false;
  }
  const Counters *counters = store_counters(profiler->encoder->store);
  *profile = (Profile){.counters = *counters};
  Pass pass = 0;
  for (uint32_t lap = 0; lap < trace->count; lap++) {
    KernelCost *cost = &profile->costs[pass][trace->kernels[lap]];
    cost->ms += ms[lap];
    cost->dispatches += trace->kernels[lap] != KERNEL_COUNT;
    pass += trace->kernels[lap] == KERNEL_COUNT;
  }
  return pass == PASS_COUNT ||
         status_fail(status, STATUS_TOO_LARGE, "", "a profile holds at most %d dispatches",
                     GPU_TIMER_MAX_LAPS - PASS_COUNT);
}
