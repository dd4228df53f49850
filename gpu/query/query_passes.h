// The passes behind gpu/query.h.
#ifndef JOUNCE_GPU_QUERY_QUERY_PASSES_H
#define JOUNCE_GPU_QUERY_QUERY_PASSES_H

#include "gpu/kernels.h"
#include "gpu/store.h"
#include "gpu/vulkan/program.h"

typedef struct QueryRunner {
  const Store *store;
  Program *program;
  CommandBuffer bvh_commands;
  CommandBuffer query_commands;
  CommandBuffer *recording; // Whichever of those two is being recorded.
  uint64_t polling_ns;
} QueryRunner;

// `program` has the kernels of EACH_KERNEL. Call query_runner_deinit after a failure too; it
// accepts a zero-initialized runner.
bool query_runner_init(QueryRunner *runner, const Store *store, Program *program, Status *status);
void query_runner_deinit(QueryRunner *runner);

// Runs every kernel over nothing, so that none is compiled later.
bool query_runner_warm_up(QueryRunner *runner, Status *status);
// See gpu_prepare_query and gpu_run_query.
bool query_runner_prepare(QueryRunner *runner, bool builds_bvh, Status *status);
bool query_runner_run(QueryRunner *runner, Status *status);

#endif
