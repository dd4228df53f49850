// The render pass that may take the place of the gather kernel. Its shaders are not rewritten.
#ifndef JOUNCE_GPU_PIPELINES_RASTER_GATHERER_H
#define JOUNCE_GPU_PIPELINES_RASTER_GATHERER_H

#include "gpu/store.h"
#include "gpu/vulkan/descriptor_set.h"

typedef struct RasterGatherer {
  DescriptorSet descriptors; // Of both stages.
  VkRenderPass render_pass;
  VkFramebuffer framebuffer;
  VkPipeline pipeline;
} RasterGatherer;

// Call raster_gatherer_deinit after a failure too. It accepts a zero-initialized gatherer.
bool raster_gatherer_init(RasterGatherer *gatherer, const Store *store, Status *status);
void raster_gatherer_deinit(RasterGatherer *gatherer, const Device *device);

// Records the render pass, with no barrier after it.
void raster_gatherer_draw(const RasterGatherer *gatherer, const Store *store,
                          VkCommandBuffer commands, const Parameters *parameters);

#endif
