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
  Channel *channel; // the one of those that is being recorded
  uint64_t polling_ns;
  Buffer on_device;
  Buffer rows;
  Buffer on_host; // an Exchange
  Program program;
  VkPipeline bound; // in that recording
} Asker;

// Adds its memory to `info`. Call asker_deinit after a failure too; it accepts an asker of zeros.
bool asker_init(Asker *asker, const Device *device, const Store *store, uint32_t pages,
                GpuInfo *info, Status *status);
// For when buffers of the store have been replaced.
bool asker_rebind(Asker *asker, const Device *device, const Store *store, Status *status);
void asker_deinit(Asker *asker, const Device *device);

// Runs every kernel over nothing.
bool asker_warm_up(Asker *asker, Status *status);
// See gpu_prepare_query and gpu_ask.
bool asker_prepare(Asker *asker, bool plants, Status *status);
bool asker_run(Asker *asker, Status *status);

#endif
