#include "gpu/profiler.h"

#include <stdlib.h>

#include "base/memory.h"
#include "gpu/encoder.h"

struct Profiler {
  Encoder *encoder;
  Trace trace;
};

Profiler *profiler_create(Gpu *gpu, Status *status) {
  Profiler *profiler = memory_zeroed(1, sizeof *profiler);
  profiler->encoder = gpu_encoder(gpu);
  profiler->encoder->trace = &profiler->trace;
  if (stopwatch_init(&profiler->trace.watch, gpu_device(gpu), STOPWATCH_MAX_LAPS, status)) {
    return profiler;
  }
  profiler_destroy(profiler);
  return NULL;
}

void profiler_destroy(Profiler *profiler) {
  profiler->encoder->trace = NULL;
  stopwatch_deinit(&profiler->trace.watch);
  free(profiler);
}

bool profiler_read(const Profiler *profiler, Profile *profile, Status *status) {
  const Trace *trace = &profiler->trace;
  double ms[STOPWATCH_MAX_LAPS];
  if (!stopwatch_read(&trace->watch, trace->count, ms, status)) {
    return false;
  }
  const Counters *counters = store_counters(profiler->encoder->store);
  *profile = (Profile){.counters = *counters};
  Pass pass = 0;
  for (uint32_t lap = 0; lap < trace->count; lap++) {
    Cost *cost = &profile->costs[pass][trace->kernels[lap]];
    cost->ms += ms[lap];
    cost->dispatches += trace->kernels[lap] != KERNEL_COUNT;
    pass += trace->kernels[lap] == KERNEL_COUNT;
  }
  return pass == PASS_COUNT ||
         status_fail(status, STATUS_TOO_LARGE, "", "a profile holds at most %d dispatches",
                     STOPWATCH_MAX_LAPS - PASS_COUNT);
}
