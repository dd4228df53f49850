// Times consecutive laps of one submission with timestamp queries.
#ifndef JOUNCE_GPU_STOPWATCH_H
#define JOUNCE_GPU_STOPWATCH_H

#include "gpu/channel.h"

#define STOPWATCH_MAX_LAPS 1024

typedef struct Stopwatch {
  const Device *device;
  VkQueryPool stamps; // One at the start, and one after each lap.
  uint32_t laps;
} Stopwatch;

// Call gpu_timer_deinit after a failure too. It accepts a zero-initialized timer.
bool stopwatch_init(Stopwatch *timer, const Device *device, uint32_t laps, Status *status);
void stopwatch_deinit(Stopwatch *timer);

void stopwatch_start(const Stopwatch *timer, const Channel *commands);
void stopwatch_end_lap(const Stopwatch *timer, const Channel *commands, uint32_t lap);
// Reads the first `laps` laps, all of which a finished submission must have ended.
bool stopwatch_read(const Stopwatch *timer, uint32_t laps, double *ms, Status *status);

#endif
