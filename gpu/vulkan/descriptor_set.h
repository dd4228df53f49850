// The descriptor set and the pipeline layout of a kernel: the buffers of a table that it uses, and
// the texel views or the address table that its BufferAccess needs.
#ifndef JOUNCE_GPU_VULKAN_DESCRIPTOR_SET_H
#define JOUNCE_GPU_VULKAN_DESCRIPTOR_SET_H

#include "gpu/vulkan/buffer_table.h"

typedef struct DescriptorSet {
  KernelBindings bindings;
  VkDescriptorSetLayout layout;
  VkPipelineLayout pipeline_layout;
  VkDescriptorPool pool;
  VkDescriptorSet handle;
} DescriptorSet;

// The stages of `constants` see the descriptors too. Call descriptor_set_deinit after a failure
// too; it accepts a zero-initialized set.
bool descriptor_set_init(DescriptorSet *descriptors, const BufferTable *table,
                         const KernelBindings *bindings, VkPushConstantRange constants,
                         Status *status);
// Points the set at the table's buffers as they are now. No command buffer that was recorded before
// may run again. It accepts a zero-initialized set.
void descriptor_set_write(const DescriptorSet *descriptors, const BufferTable *table);
void descriptor_set_deinit(DescriptorSet *descriptors, const Device *device);

#endif
