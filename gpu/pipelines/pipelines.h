// The kernels that run over the store, and the raster gatherer.
#ifndef JOUNCE_GPU_PIPELINES_PIPELINES_H
#define JOUNCE_GPU_PIPELINES_PIPELINES_H

#include "gpu/kernels.h"
#include "gpu/pipelines/raster_gatherer.h"
#include "gpu/vulkan/program.h"

typedef struct Pipelines {
  Program program;
  bool has_raster;
  RasterGatherer raster;
} Pipelines;

// Call pipelines_deinit after a failure too.
bool pipelines_init(Pipelines *pipelines, const Store *store, Gatherer gatherer, Status *status);
// See gpu_set_functions.
bool pipelines_set_functions(Pipelines *pipelines, const char *const *functions, uint32_t count,
                             Status *status);
// For when buffers of the store have been replaced.
void pipelines_rebind(const Pipelines *pipelines);
void pipelines_deinit(Pipelines *pipelines, const Device *device);

#endif
