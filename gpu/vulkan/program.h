// Compute kernels that share one set of storage buffers and one block of push constants.
#ifndef JOUNCE_GPU_VULKAN_PROGRAM_H
#define JOUNCE_GPU_VULKAN_PROGRAM_H

#include "gpu/vulkan/descriptor_set.h"

#define PROGRAM_MAX_KERNELS 64

typedef struct ProgramDef {
  VkShaderStageFlags stages; // The stages that see the descriptor set and the push constants.
  const Buffer *buffers;     // by binding
  uint32_t buffer_count;
  uint32_t constant_bytes;
  const Spirv *const *kernels;
  uint32_t kernel_count;
} ProgramDef;

typedef struct Program {
  VkShaderStageFlags stages;
  uint32_t constant_bytes;
  const Device *device;
  DescriptorSet descriptors;
  VkPipelineLayout layout;
  VkPipeline kernels[PROGRAM_MAX_KERNELS];
  uint32_t writes[PROGRAM_MAX_KERNELS]; // a bit for each binding that a kernel may write
} Program;

// Refuses a device whose limits a kernel is past. Call program_deinit after a failure too. It
// accepts a zero-initialized program.
bool program_init(Program *program, const Device *device, const ProgramDef *def, Status *status);
void program_deinit(Program *program, const Device *device);

// Replaces a kernel, which the device must not be using. `code` is not rewritten, and must write no
// buffer that the first kernel did not.
bool program_set_kernel(Program *program, VkDevice device, uint32_t number, const Spirv *code,
                        Status *status);

// The caller destroys stage->module.
bool program_load_stage(VkDevice device, const Spirv *code, VkShaderStageFlagBits kind,
                        VkPipelineShaderStageCreateInfo *stage, Status *status);

// Once for each command buffer and bind point.
void program_bind_buffers(const Program *program, VkCommandBuffer commands,
                          VkPipelineBindPoint point);
// Binds one of the kernels, or a pipeline made with the program's layout.
void program_bind(const Program *program, VkCommandBuffer commands, VkPipelineBindPoint point,
                  VkPipeline pipeline, const void *constants);

#endif
