#include "gpu/pipelines.h"

#include "gpu/field_compiler.h"
#include "gpu/vulkan/device_limits.h"

// A render pass with no attachment: its fragments leave nothing behind but their atomics.
static bool create_render_pass(Pipelines *pipelines, VkDevice device, Status *status) {
  VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS};
  VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                 .subpassCount = 1,
                                 .pSubpasses = &subpass};
  if (!VULKAN_OK(vkCreateRenderPass, device, &pass, NULL, &pipelines->render_pass)) {
    return false;
  }
  VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         .renderPass = pipelines->render_pass,
                                         .width = FOOTPRINT_SIDE,
                                         .height = FOOTPRINT_SIDE,
                                         .layers = 1};
  return VULKAN_OK(vkCreateFramebuffer, device, &framebuffer, NULL, &pipelines->framebuffer);
}

static bool create_raster(Pipelines *pipelines, VkDevice device, Status *status) {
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
                                       .layout = pipelines->program.layout,
                                       .renderPass = pipelines->render_pass};
  bool ok = program_load_stage(device, &spirv_terrain_gather_vert, VK_SHADER_STAGE_VERTEX_BIT,
                               &stages[0], status) &&
            program_load_stage(device, &spirv_terrain_gather_frag, VK_SHADER_STAGE_FRAGMENT_BIT,
                               &stages[1], status) &&
            VULKAN_OK(vkCreateGraphicsPipelines, device, VK_NULL_HANDLE, 1, &info, NULL,
                      &pipelines->raster);
  vkDestroyShaderModule(device, stages[0].module, NULL);
  vkDestroyShaderModule(device, stages[1].module, NULL);
  return ok;
}

bool pipelines_init(Pipelines *pipelines, const Device *device, const Store *store,
                    Gatherer gatherer, Status *status) {
#define KERNEL_CODE(name, file) &spirv_##file##_comp,
  const Spirv *const kernels[KERNEL_COUNT] = {EACH_KERNEL(KERNEL_CODE)};
  ProgramDef def = {VK_SHADER_STAGE_COMPUTE_BIT, store->buffers, BINDING_COUNT,
                    sizeof(Parameters),          kernels,        KERNEL_COUNT};
  bool raster = gatherer == GATHERER_RASTER;
  if (raster) {
    def.stages |= VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
  }
  *pipelines = (Pipelines){0};
  return program_init(&pipelines->program, device, &def, status) &&
         (!raster || (create_render_pass(pipelines, device->handle, status) &&
                      create_raster(pipelines, device->handle, status)));
}

bool pipelines_set_functions(Pipelines *pipelines, const Device *device,
                             const char *const *functions, uint32_t count, Status *status) {
  const Kernel kernels[] = {KERNEL_QUERY_FIELDS, KERNEL_SAMPLE_FIELDS, KERNEL_LONE_HOVER_FAR,
                            KERNEL_SOLID_FIELD_CONTACTS, KERNEL_SOLID_FIELD_WHEELS};
  const char *const sources[] = {glsl_fields_query_fields, glsl_fields_sample_fields,
                                 glsl_controllers_lone_hover_far, glsl_fields_solid_field_contacts,
                                 glsl_fields_solid_field_wheels};
  bool ok = true;
  for (size_t i = 0; ok && i < COUNT_OF(kernels); i++) {
    Bytes code = {0};
    ok = field_compiler_compile(sources[i], functions, count, &code, status);
    Spirv kernel = {(const uint32_t *)code.data, code.size};
    ok = ok && limits_check_kernel(device, &kernel, sizeof(Parameters), status) &&
         program_set_kernel(&pipelines->program, device->handle, kernels[i], &kernel, status);
    bytes_free(&code);
  }
  return ok;
}

void pipelines_deinit(Pipelines *pipelines, const Device *device) {
  vkDestroyPipeline(device->handle, pipelines->raster, NULL);
  vkDestroyFramebuffer(device->handle, pipelines->framebuffer, NULL);
  vkDestroyRenderPass(device->handle, pipelines->render_pass, NULL);
  program_deinit(&pipelines->program, device);
}
