#include "gpu/vulkan/program.h"

#include <pthread.h>

#include "gpu/vulkan/device_limits.h"

static bool create_layout(Program *program, VkDevice device, Status *status) {
  VkPushConstantRange constants = {.stageFlags = program->stages, .size = program->constant_bytes};
  VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &program->descriptors.layout,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &constants};
  return VULKAN_OK(vkCreatePipelineLayout, device, &layout, NULL, &program->layout);
}

bool program_load_stage(VkDevice device, const Spirv *code, VkShaderStageFlagBits kind,
                        VkPipelineShaderStageCreateInfo *stage, Status *status) {
  *stage = (VkPipelineShaderStageCreateInfo){
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"};
  VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                   .codeSize = code->size,
                                   .pCode = code->words};
  return VULKAN_OK(vkCreateShaderModule, device, &info, NULL, &stage->module);
}

bool program_set_kernel(Program *program, VkDevice device, uint32_t number, const Spirv *code,
                        Status *status) {
  vkDestroyPipeline(device, program->kernels[number], NULL);
  program->kernels[number] = VK_NULL_HANDLE;
  VkSpecializationMapEntry entries[DEVICE_CONSTANT_COUNT];
  for (uint32_t i = 0; i < DEVICE_CONSTANT_COUNT; i++) {
    entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
  }
  VkSpecializationInfo specialization = {DEVICE_CONSTANT_COUNT, entries,
                                         DEVICE_CONSTANT_COUNT * sizeof(uint32_t),
                                         program->device->constants};
  VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .layout = program->layout};
  bool ok = program_load_stage(device, code, VK_SHADER_STAGE_COMPUTE_BIT, &info.stage, status);
  info.stage.pSpecializationInfo = &specialization;
  ok = ok && VULKAN_OK(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, NULL,
                       &program->kernels[number]);
  vkDestroyShaderModule(device, info.stage.module, NULL);
  return ok;
}

// A GPU's driver compiles a kernel as its pipeline is created, which takes up to seconds, so each
// kernel gets a thread.
typedef struct CompileJob {
  pthread_t thread;
  Program *program;
  VkDevice device;
  const Spirv *code;
  uint32_t number;
  Status status;
} CompileJob;

static void *compile_kernel(void *user) {
  CompileJob *job = user;
  Spirv code = *job->code;
  job->program->writes[job->number] = access_find_writes(&code);
  Bytes rewritten = {0};
  if (job->program->device->access != ACCESS_PLAIN) {
    access_rewrite(job->program->device->access, &code, &rewritten);
    code = (Spirv){(const uint32_t *)rewritten.data, rewritten.size};
  }
  program_set_kernel(job->program, job->device, job->number, &code, &job->status);
  bytes_free(&rewritten);
  return NULL;
}

static bool compile_kernels(Program *program, VkDevice device, const ProgramDef *def,
                            Status *status) {
  CompileJob jobs[PROGRAM_MAX_KERNELS];
  uint32_t started = 0;
  bool ok = true;
  while (ok && started < def->kernel_count) {
    CompileJob *job = &jobs[started];
    *job = (CompileJob){
        .program = program, .device = device, .code = def->kernels[started], .number = started};
    int error = pthread_create(&job->thread, NULL, compile_kernel, job);
    ok = error == 0 ||
         status_fail(status, STATUS_UNAVAILABLE, "", "cannot start a thread: %s", strerror(error));
    started += ok;
  }
  for (uint32_t i = 0; i < started; i++) {
    pthread_join(jobs[i].thread, NULL);
    if (jobs[i].status.code != STATUS_OK) {
      *status = jobs[i].status;
      ok = false;
    }
  }
  return ok;
}

bool program_init(Program *program, const Device *device, const ProgramDef *def, Status *status) {
  *program =
      (Program){.stages = def->stages, .constant_bytes = def->constant_bytes, .device = device};
  for (uint32_t i = 0; i < def->kernel_count; i++) {
    if (!limits_check_kernel(device, def->kernels[i], def->constant_bytes, status)) {
      return false;
    }
  }
  return descriptor_set_init(&program->descriptors, device, def->buffers, def->buffer_count,
                             def->stages, status) &&
         create_layout(program, device->handle, status) &&
         compile_kernels(program, device->handle, def, status);
}

void program_deinit(Program *program, const Device *device) {
  for (uint32_t i = 0; i < PROGRAM_MAX_KERNELS; i++) {
    vkDestroyPipeline(device->handle, program->kernels[i], NULL);
  }
  vkDestroyPipelineLayout(device->handle, program->layout, NULL);
  descriptor_set_deinit(&program->descriptors, device);
}

void program_bind_buffers(const Program *program, VkCommandBuffer commands,
                          VkPipelineBindPoint point) {
  vkCmdBindDescriptorSets(commands, point, program->layout, 0, 1, &program->descriptors.handle, 0,
                          NULL);
}

void program_bind(const Program *program, VkCommandBuffer commands, VkPipelineBindPoint point,
                  VkPipeline pipeline, const void *constants) {
  vkCmdBindPipeline(commands, point, pipeline);
  vkCmdPushConstants(commands, program->layout, program->stages, 0, program->constant_bytes,
                     constants);
}
