// Compute kernels over one table of buffers, with one block of push constants. Each kernel has a
// descriptor set of the buffers that it uses. With ACCESS_POINTERS they all share one set instead,
// which is bound once for a command buffer.
#ifndef JOUNCE_GPU_VULKAN_PROGRAM_H
#define JOUNCE_GPU_VULKAN_PROGRAM_H

#include "gpu/vulkan/descriptor_set.h"

typedef struct ProgramDef {
  const BufferTable *table; // It must outlive the program.
  uint32_t constant_bytes;
  const Spirv *const *kernels; // The list is copied. The code must outlive the program.
  uint32_t kernel_count;
} ProgramDef;

typedef struct ProgramKernel {
  const Spirv *code;
  VkPipeline pipeline;
  DescriptorSet own_set;
  const DescriptorSet *descriptors; // Its own set, or the program's shared one.
  BufferSet writes;                 // The table's buffers that it may write.
} ProgramKernel;

typedef struct Program {
  const BufferTable *table;
  VkPushConstantRange constants;
  DescriptorSet address_set; // Only with ACCESS_POINTERS.
  ProgramKernel *kernels;
  uint32_t kernel_count;
} Program;

// Refuses a device whose limits a kernel is past. The program must not move afterwards. Call
// program_deinit after a failure too. It accepts a zero-initialized program.
bool program_init(Program *program, const ProgramDef *def, Status *status);
void program_deinit(Program *program);

// Replaces a kernel, which the device must not be using. `code` is not rewritten, and must write no
// buffer that the first kernel did not.
bool program_replace_kernel(Program *program, uint32_t number, const Spirv *code, Status *status);
// For when buffers of the table have been replaced.
void program_rebind(const Program *program);

// Binds a kernel, its buffers and its push constants. On a device with lazy pipelines it first
// creates the pipeline, and ends the process if that fails.
void program_bind(Program *program, CommandBuffer *commands, uint32_t number,
                  const void *constants);

// Whether a kernel that has been bound may write a buffer of the table.
static inline bool program_writes(const Program *program, uint32_t number, uint32_t buffer) {
  return buffer_set_has(&program->kernels[number].writes, buffer);
}

// These two serve graphics pipelines as well.

// Adds a shader's buffers to `bindings`. It fails if they are too many, or not in the table.
bool program_find_bindings(const BufferTable *table, const Spirv *code, KernelBindings *bindings,
                           Status *status);
// The caller destroys stage->module.
bool program_load_stage(VkDevice device, const Spirv *code, VkShaderStageFlagBits kind,
                        VkPipelineShaderStageCreateInfo *stage, Status *status);

#endif
