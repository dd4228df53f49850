// Times consecutive laps of one submission with timestamp queries.
#ifndef JOUNCE_GPU_VULKAN_GPU_TIMER_H
#define JOUNCE_GPU_VULKAN_GPU_TIMER_H

#include "gpu/vulkan/command_buffer.h"

#define GPU_TIMER_MAX_LAPS 1024

typedef struct GpuTimer {
  const Device *device;
  VkQueryPool timestamps; // One at the start, and one after each lap.
  uint32_t laps;
} GpuTimer;

// Call gpu_timer_deinit after a failure too. It accepts a zero-initialized timer.
bool gpu_timer_init(GpuTimer *timer, const Device *device, uint32_t laps, Status *status);
void gpu_timer_deinit(GpuTimer *timer);

void gpu_timer_start(const GpuTimer *timer, const CommandBuffer *commands);
void gpu_timer_end_lap(const GpuTimer *timer, const CommandBuffer *commands, uint32_t lap);
// Reads the first `laps` laps, all of which a finished submission must have ended.
bool gpu_timer_read(const GpuTimer *timer, uint32_t laps, double *ms, Status *status);

#endif
