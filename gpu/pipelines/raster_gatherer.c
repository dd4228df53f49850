#include "gpu/pipelines/raster_gatherer.h"

#include <stddef.h>

#include "gpu/kernels.h"
#include "gpu/vulkan/program.h"

static const VkPushConstantRange constants = {
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(Parameters)};

// A render pass with no attachment: its fragments leave nothing behind but their atomics.
static bool create_render_pass(RasterGatherer *gatherer, VkDevice device, Status *status) {
  VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS};
  VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                 .subpassCount = 1,
                                 .pSubpasses = &subpass};
  if (!VULKAN_OK(vkCreateRenderPass, device, &pass, NULL, &gatherer->render_pass)) {
    return false;
  }
  VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         .renderPass = gatherer->render_pass,
                                         .width = FOOTPRINT_SIDE,
                                         .height = FOOTPRINT_SIDE,
                                         .layers = 1};
  return VULKAN_OK(vkCreateFramebuffer, device, &framebuffer, NULL, &gatherer->framebuffer);
}

static bool load_stage(const RasterGatherer *gatherer, VkDevice device, const Spirv *source,
                       VkShaderStageFlagBits kind, VkPipelineShaderStageCreateInfo *stage,
                       Status *status) {
  Bytes storage = {0};
  Spirv code = bindings_renumber(&gatherer->descriptors.bindings, source, &storage);
  bool ok = program_load_stage(device, &code, kind, stage, status);
  bytes_free(&storage);
  return ok;
}

static bool create_pipeline(RasterGatherer *gatherer, VkDevice device, Status *status) {
  VkPipelineShaderStageCreateInfo stages[2] = {0};
  VkViewport viewport = {.width = FOOTPRINT_SIDE, .height = FOOTPRINT_SIDE, .maxDepth = 1};
  VkRect2D scissor = {.extent = {FOOTPRINT_SIDE, FOOTPRINT_SIDE}};
  VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  VkPipelineViewportStateCreateInfo view = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &scissor};
  VkPipelineRasterizationStateCreateInfo rasterization = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo multisample = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                       .stageCount = 2,
                                       .pStages = stages,
                                       .pVertexInputState = &input,
                                       .pInputAssemblyState = &assembly,
                                       .pViewportState = &view,
                                       .pRasterizationState = &rasterization,
                                       .pMultisampleState = &multisample,
                                       .layout = gatherer->descriptors.pipeline_layout,
                                       .renderPass = gatherer->render_pass};
  bool ok = load_stage(gatherer, device, &spirv_terrain_gather_vert, VK_SHADER_STAGE_VERTEX_BIT,
                       &stages[0], status) &&
            load_stage(gatherer, device, &spirv_terrain_gather_frag, VK_SHADER_STAGE_FRAGMENT_BIT,
                       &stages[1], status) &&
            VULKAN_OK(vkCreateGraphicsPipelines, device, VK_NULL_HANDLE, 1, &info, NULL,
                      &gatherer->pipeline);
  vkDestroyShaderModule(device, stages[0].module, NULL);
  vkDestroyShaderModule(device, stages[1].module, NULL);
  return ok;
}

bool raster_gatherer_init(RasterGatherer *gatherer, const Store *store, Status *status) {
  *gatherer = (RasterGatherer){0};
  const BufferTable *table = &store->table;
  KernelBindings bindings = {0};
  return program_find_bindings(table, &spirv_terrain_gather_vert, &bindings, status) &&
         program_find_bindings(table, &spirv_terrain_gather_frag, &bindings, status) &&
         descriptor_set_init(&gatherer->descriptors, table, &bindings, constants, status) &&
         create_render_pass(gatherer, table->device->handle, status) &&
         create_pipeline(gatherer, table->device->handle, status);
}

void raster_gatherer_deinit(RasterGatherer *gatherer, const Device *device) {
  vkDestroyPipeline(device->handle, gatherer->pipeline, NULL);
  vkDestroyFramebuffer(device->handle, gatherer->framebuffer, NULL);
  vkDestroyRenderPass(device->handle, gatherer->render_pass, NULL);
  descriptor_set_deinit(&gatherer->descriptors, device);
}

void raster_gatherer_draw(const RasterGatherer *gatherer, const Store *store,
                          VkCommandBuffer commands, const Parameters *parameters) {
  VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                .renderPass = gatherer->render_pass,
                                .framebuffer = gatherer->framebuffer,
                                .renderArea.extent = {FOOTPRINT_SIDE, FOOTPRINT_SIDE}};
  VkPipelineLayout layout = gatherer->descriptors.pipeline_layout;
  vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, gatherer->pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1,
                          &gatherer->descriptors.handle, 0, NULL);
  vkCmdPushConstants(commands, layout, constants.stageFlags, 0, constants.size, parameters);
  vkCmdDrawIndirect(commands, store_buffer(store, BUFFER_COUNTERS)->handle,
                    offsetof(Counters, draw_arguments), 1, 0);
  vkCmdEndRenderPass(commands);
}
