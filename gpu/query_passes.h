// The buffers, kernels and passes behind gpu/asking.h.
#ifndef JOUNCE_GPU_QUERY_PASSES_H
#define JOUNCE_GPU_QUERY_PASSES_H

#include "gpu/asking.h"
#include "gpu/channel.h"
#include "gpu/program.h"
#include "gpu/store.h"

typedef struct Asker {
  Channel planting;
  Channel asking;
  Channel *channel; // Whichever of those two is being recorded.
  uint64_t polling_ns;
  Buffer on_device;
  Buffer rows;
  Buffer on_host; // A QueryExchange.
  Program program;
  VkPipeline bound; // The pipeline that is bound in `recording`.
} Asker;

// Adds its memory to `info`. Call query_runner_deinit after a failure too; it accepts a
// zero-initialized runner.
bool asker_init(Asker *runner, const Device *device, const Store *store, uint32_t pages,
                GpuInfo *info, Status *status);
// For when buffers of the store have been replaced.
bool asker_rebind(Asker *runner, const Device *device, const Store *store, Status *status);
void asker_deinit(Asker *runner, const Device *device);

// Runs every kernel over nothing, so that none is compiled later.
bool asker_warm_up(Asker *runner, Status *status);
// See gpu_prepare_query and gpu_run_query.
bool asker_prepare(Asker *runner, bool builds_bvh, Status *status);
bool asker_run(Asker *runner, Status *status);

#endif
