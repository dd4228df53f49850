// The buffers, kernels and passes behind query.h.
#ifndef JOUNCE_GPU_QUERY_PASSES_H
#define JOUNCE_GPU_QUERY_PASSES_H

#include "gpu/query.h"
#include "gpu/store.h"
#include "gpu/vulkan/command_buffer.h"
#include "gpu/vulkan/program.h"

typedef struct QueryRunner {
  CommandBuffer bvh_commands;
  CommandBuffer query_commands;
  CommandBuffer *recording; // Whichever of those two is being recorded.
  uint64_t polling_ns;
  Buffer on_device;
  Buffer rows;
  Buffer on_host; // A QueryExchange.
  Program program;
  VkPipeline bound; // The pipeline that is bound in `recording`.
} QueryRunner;

// Adds its memory to `info`. Call query_runner_deinit after a failure too; it accepts a
// zero-initialized runner.
bool query_runner_init(QueryRunner *runner, const Device *device, const Store *store,
                       uint32_t pages, GpuInfo *info, Status *status);
// For when buffers of the store have been replaced.
bool query_runner_rebind(QueryRunner *runner, const Device *device, const Store *store,
                         Status *status);
void query_runner_deinit(QueryRunner *runner, const Device *device);

// Runs every kernel over nothing, so that none is compiled later.
bool query_runner_warm_up(QueryRunner *runner, Status *status);
// See gpu_prepare_query and gpu_run_query.
bool query_runner_prepare(QueryRunner *runner, bool builds_bvh, Status *status);
bool query_runner_run(QueryRunner *runner, Status *status);

#endif
