#include "gpu/vulkan/program.h"

#include <pthread.h>
#include <stdlib.h>

#include "gpu/vulkan/access/access.h"
#include "gpu/vulkan/kernel_limits.h"
#include "platform/log.h"

bool program_load_stage(VkDevice device, const Spirv *code, VkShaderStageFlagBits kind,
                        VkPipelineShaderStageCreateInfo *stage, Status *status) {
  *stage = (VkPipelineShaderStageCreateInfo){
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"};
  VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                   .codeSize = code->size,
                                   .pCode = code->words};
  return VULKAN_OK(vkCreateShaderModule, device, &info, NULL, &stage->module);
}

bool program_find_bindings(const BufferTable *table, const Spirv *code, KernelBindings *bindings,
                           Status *status) {
  if (!bindings_add(bindings, code, table->def.buffer_count)) {
    return status_fail(status, STATUS_INVALID, "", "%s binds a buffer that %s does not have",
                       code->name, table->def.name);
  }
  return kernel_limits_check_buffers(table->device, code, bindings->count, status);
}

static bool check_kernel(const Program *program, const Spirv *code, Status *status) {
  return kernel_limits_check_workgroup(program->table->device, code, program->constants.size,
                                       status) &&
         program_find_bindings(program->table, code, &(KernelBindings){0}, status);
}

static bool create_pipeline(const Device *device, ProgramKernel *kernel, const Spirv *code,
                            Status *status) {
  VkSpecializationMapEntry entries[CONSTANT_COUNT];
  for (uint32_t i = 0; i < CONSTANT_COUNT; i++) {
    entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
  }
  VkSpecializationInfo specialization = {CONSTANT_COUNT, entries, sizeof device->constants,
                                         device->constants};
  VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .layout = kernel->descriptors->pipeline_layout};
  bool ok =
      program_load_stage(device->handle, code, VK_SHADER_STAGE_COMPUTE_BIT, &info.stage, status);
  info.stage.pSpecializationInfo = &specialization;
  ok = ok && VULKAN_OK(vkCreateComputePipelines, device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                       &kernel->pipeline);
  vkDestroyShaderModule(device->handle, info.stage.module, NULL);
  return ok;
}

// `source` has passed check_kernel.
static bool kernel_init(ProgramKernel *kernel, const Program *program, const Spirv *source,
                        BufferAccess access, Status *status) {
  kernel->writes = access_find_writes(kernel->code);
  KernelBindings bindings = {0};
  bindings_add(&bindings, source, program->table->def.buffer_count);
  Bytes renumbered = {0};
  Bytes rewritten = {0};
  Spirv code = bindings_renumber(&bindings, source, &renumbered);
  if (access != ACCESS_PLAIN) {
    code = access_rewrite(access, &code, &bindings, &rewritten);
  }
  kernel->descriptors = bindings.has_address_table ? &program->address_set : &kernel->own_set;
  bool ok =
      (bindings.has_address_table || descriptor_set_init(&kernel->own_set, program->table,
                                                         &bindings, program->constants, status)) &&
      create_pipeline(program->table->device, kernel, &code, status);
  bytes_free(&renumbered);
  bytes_free(&rewritten);
  return ok;
}

static void kernel_deinit(ProgramKernel *kernel, const Device *device) {
  vkDestroyPipeline(device->handle, kernel->pipeline, NULL);
  kernel->pipeline = VK_NULL_HANDLE;
  descriptor_set_deinit(&kernel->own_set, device);
}

static bool compile(const Program *program, ProgramKernel *kernel, Status *status) {
  return kernel_init(kernel, program, kernel->code, program->table->device->access, status);
}

// A GPU's driver compiles a kernel as its pipeline is created, which takes up to seconds, so each
// kernel gets a thread.
typedef struct CompileJob {
  pthread_t thread;
  const Program *program;
  ProgramKernel *kernel;
  Status status;
} CompileJob;

static void *run_compile_job(void *user) {
  CompileJob *job = user;
  compile(job->program, job->kernel, &job->status);
  return NULL;
}

static bool compile_all(Program *program, Status *status) {
  CompileJob *jobs = memory_zeroed(program->kernel_count, sizeof *jobs);
  uint32_t started = 0;
  bool ok = true;
  while (ok && started < program->kernel_count) {
    CompileJob *job = &jobs[started];
    *job = (CompileJob){.program = program, .kernel = &program->kernels[started]};
    int error = pthread_create(&job->thread, NULL, run_compile_job, job);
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
  free(jobs);
  return ok;
}

bool program_init(Program *program, const ProgramDef *def, Status *status) {
  *program = (Program){.table = def->table,
                       .constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, def->constant_bytes}};
  for (uint32_t i = 0; i < def->kernel_count; i++) {
    if (!check_kernel(program, def->kernels[i], status)) {
      return false;
    }
  }
  program->kernels = memory_zeroed(def->kernel_count, sizeof *program->kernels);
  program->kernel_count = def->kernel_count;
  for (uint32_t i = 0; i < def->kernel_count; i++) {
    program->kernels[i].code = def->kernels[i];
  }
  const Device *device = def->table->device;
  return (device->access != ACCESS_POINTERS ||
          descriptor_set_init(&program->address_set, def->table,
                              &(KernelBindings){.has_address_table = true}, program->constants,
                              status)) &&
         (device->has_lazy_pipelines || compile_all(program, status));
}

void program_deinit(Program *program) {
  if (program->kernels != NULL) {
    for (uint32_t i = 0; i < program->kernel_count; i++) {
      kernel_deinit(&program->kernels[i], program->table->device);
    }
    descriptor_set_deinit(&program->address_set, program->table->device);
    free(program->kernels);
  }
  *program = (Program){0};
}

bool program_replace_kernel(Program *program, uint32_t number, const Spirv *code, Status *status) {
  if (!check_kernel(program, code, status)) {
    return false;
  }
  kernel_deinit(&program->kernels[number], program->table->device);
  return kernel_init(&program->kernels[number], program, code, ACCESS_PLAIN, status);
}

void program_rebind(const Program *program) {
  for (uint32_t i = 0; i < program->kernel_count; i++) {
    descriptor_set_write(&program->kernels[i].own_set, program->table);
  }
}

void program_bind(Program *program, CommandBuffer *commands, uint32_t number,
                  const void *constants) {
  ProgramKernel *kernel = &program->kernels[number];
  Status status;
  if (kernel->pipeline == VK_NULL_HANDLE && !compile(program, kernel, &status)) {
    log_error("%s has no pipeline, so the process is ending: %s", kernel->code->name,
              status.message);
    _Exit(EXIT_FAILURE);
  }
  const DescriptorSet *descriptors = kernel->descriptors;
  if (commands->bound_pipeline != kernel->pipeline) {
    commands->bound_pipeline = kernel->pipeline;
    vkCmdBindPipeline(commands->handle, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline);
  }
  if (commands->bound_set != descriptors->handle) {
    commands->bound_set = descriptors->handle;
    vkCmdBindDescriptorSets(commands->handle, VK_PIPELINE_BIND_POINT_COMPUTE,
                            descriptors->pipeline_layout, 0, 1, &descriptors->handle, 0, NULL);
  }
  vkCmdPushConstants(commands->handle, descriptors->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                     program->constants.size, constants);
}
