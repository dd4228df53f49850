// The kernels of a tick, and the raster gatherer's render pass.
#ifndef JOUNCE_GPU_PIPELINES_H
#define JOUNCE_GPU_PIPELINES_H

#include "gpu/kernels.h"
#include "gpu/store.h"
#include "gpu/vulkan/program.h"

typedef struct Pipelines {
  Program program;
  VkRenderPass render_pass; // These three exist only with the raster gatherer.
  VkFramebuffer framebuffer;
  VkPipeline raster;
} Pipelines;

// Call pipelines_deinit after a failure too.
bool pipelines_init(Pipelines *pipelines, const Device *device, const Store *store,
                    Gatherer gatherer, Status *status);
// See gpu_set_functions.
bool pipelines_set_functions(Pipelines *pipelines, const Device *device,
                             const char *const *functions, uint32_t count, Status *status);
void pipelines_deinit(Pipelines *pipelines, const Device *device);

#endif
