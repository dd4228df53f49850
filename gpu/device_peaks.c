#include "gpu/device_peaks.h"

#include <math.h>

#include "gpu/context.h"
#include "gpu/vulkan/gpu_timer.h"
#include "gpu/vulkan/program.h"

// The copies are larger than any cache, and as large as every device can bind.
enum { COPY_BYTES = 128 << 20, VECTOR_BYTES = 16, IDLE_DISPATCHES = 200, ROUNDS = 5 };
enum { LAP_DISPATCHES, LAP_DEVICE, LAP_BUS, LAP_COUNT };
enum { SOURCE, ON_DEVICE, ON_HOST, BENCHMARK_BUFFERS };

typedef struct PeakBenchmark {
  BufferTable table;
  Program program;
  CommandBuffer commands;
  GpuTimer timer;
} PeakBenchmark;

static bool benchmark_init(PeakBenchmark *benchmark, const Device *device, Status *status) {
  static const ArrayDef arrays[BENCHMARK_BUFFERS] = {
      {SOURCE, .rows = 1, VECTOR_BYTES, MEMORY_DEVICE},
      {ON_DEVICE, .rows = 1, VECTOR_BYTES, MEMORY_DEVICE},
      {ON_HOST, .rows = 1, VECTOR_BYTES, MEMORY_HOST_UNINITIALIZED}};
  const BufferTableDef table = {"the benchmark", arrays, BENCHMARK_BUFFERS, BENCHMARK_BUFFERS, 1};
  const uint64_t vectors = COPY_BYTES / VECTOR_BYTES;
  const Spirv *const kernel = &spirv_common_copy_bandwidth_comp;
  ProgramDef def = {&benchmark->table, sizeof(uint32_t), &kernel, 1};
  return command_buffer_init(&benchmark->commands, device->handle, device->queue, status) &&
         gpu_timer_init(&benchmark->timer, device, LAP_COUNT, status) &&
         buffer_table_init(&benchmark->table, device, &table, &vectors, status) &&
         program_init(&benchmark->program, &def, status);
}

static void benchmark_deinit(PeakBenchmark *benchmark) {
  command_buffer_deinit(&benchmark->commands);
  gpu_timer_deinit(&benchmark->timer);
  program_deinit(&benchmark->program);
  buffer_table_deinit(&benchmark->table);
}

static void copy_vectors(PeakBenchmark *benchmark, uint32_t count, uint32_t groups) {
  program_bind(&benchmark->program, &benchmark->commands, 0, &count);
  vkCmdDispatch(benchmark->commands.handle, groups, 1, 1);
  command_buffer_kernel_barrier(&benchmark->commands);
}

static bool time_laps(PeakBenchmark *benchmark, double *ms, Status *status) {
  CommandBuffer *commands = &benchmark->commands;
  if (!command_buffer_begin(commands, status)) {
    return false;
  }
  const TableBuffer *buffers = benchmark->table.buffers;
  command_buffer_barrier(commands, 0);
  vkCmdFillBuffer(commands->handle, buffers[SOURCE].buffer.handle, 0, COPY_BYTES, 1);
  command_buffer_barrier(commands, 0);

  gpu_timer_start(&benchmark->timer, commands);
  for (uint32_t i = 0; i < IDLE_DISPATCHES; i++) {
    copy_vectors(benchmark, 0, 1);
  }
  gpu_timer_end_lap(&benchmark->timer, commands, LAP_DISPATCHES);

  copy_vectors(benchmark, COPY_BYTES / VECTOR_BYTES, MAX_GROUPS);
  gpu_timer_end_lap(&benchmark->timer, commands, LAP_DEVICE);

  command_buffer_barrier(commands, 0);
  command_buffer_copy(commands, &buffers[SOURCE].buffer, &buffers[ON_HOST].buffer,
                      (VkBufferCopy){.size = COPY_BYTES});
  command_buffer_barrier(commands, 0);
  gpu_timer_end_lap(&benchmark->timer, commands, LAP_BUS);
  return command_buffer_finish(commands, status) &&
         gpu_timer_read(&benchmark->timer, LAP_COUNT, ms, status);
}

bool device_peaks_measure(const Gpu *gpu, DevicePeaks *peaks, Status *status) {
  PeakBenchmark benchmark = {0};
  bool ok = benchmark_init(&benchmark, &gpu->device, status);
  double best[LAP_COUNT] = {INFINITY, INFINITY, INFINITY};
  for (uint32_t round = 0; ok && round < ROUNDS; round++) {
    double ms[LAP_COUNT] = {0};
    ok = time_laps(&benchmark, ms, status);
    for (uint32_t lap = 0; lap < LAP_COUNT; lap++) {
      best[lap] = fmin(best[lap], ms[lap]);
    }
  }
  *peaks = (DevicePeaks){best[LAP_DISPATCHES] / IDLE_DISPATCHES,
                         2.0 * COPY_BYTES / best[LAP_DEVICE], COPY_BYTES / best[LAP_BUS]};
  benchmark_deinit(&benchmark);
  return ok;
}
