#include "gpu/vulkan/gpu_timer.h"

#include "platform/clock.h"

bool gpu_timer_init(GpuTimer *timer, const Device *device, uint32_t laps, Status *status) {
  *timer = (GpuTimer){device, .laps = laps};
  VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                .queryCount = laps + 1};
  return VULKAN_OK(vkCreateQueryPool, device->handle, &info, NULL, &timer->timestamps);
}

void gpu_timer_deinit(GpuTimer *timer) {
  if (timer->device != NULL) {
    vkDestroyQueryPool(timer->device->handle, timer->timestamps, NULL);
  }
}

static void write_timestamp(const GpuTimer *timer, const CommandBuffer *commands, uint32_t number) {
  vkCmdWriteTimestamp(commands->handle, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer->timestamps,
                      number);
}

void gpu_timer_start(const GpuTimer *timer, const CommandBuffer *commands) {
  vkCmdResetQueryPool(commands->handle, timer->timestamps, 0, timer->laps + 1);
  write_timestamp(timer, commands, 0);
}

void gpu_timer_end_lap(const GpuTimer *timer, const CommandBuffer *commands, uint32_t lap) {
  write_timestamp(timer, commands, lap + 1);
}

bool gpu_timer_read(const GpuTimer *timer, uint32_t laps, double *ms, Status *status) {
  const Device *device = timer->device;
  uint64_t timestamps[GPU_TIMER_MAX_LAPS + 1];
  if (!VULKAN_OK(vkGetQueryPoolResults, device->handle, timer->timestamps, 0, laps + 1,
                 (laps + 1) * sizeof *timestamps, timestamps, sizeof *timestamps,
                 VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)) {
    return false;
  }
  uint64_t valid = UINT64_MAX >> (64 - device->timestamp_bits);
  for (uint32_t lap = 0; lap < laps; lap++) {
    ms[lap] = (double)((timestamps[lap + 1] - timestamps[lap]) & valid) *
              device->limits.timestampPeriod / (double)NS_PER_MS;
  }
  return true;
}
