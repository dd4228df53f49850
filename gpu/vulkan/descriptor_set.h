// The descriptor set of a program: its storage buffers, and the texel views or address table that
// the device's BufferAccess needs.
#ifndef JOUNCE_GPU_VULKAN_DESCRIPTOR_SET_H
#define JOUNCE_GPU_VULKAN_DESCRIPTOR_SET_H

#include "gpu/vulkan/access/access.h"
#include "gpu/vulkan/buffer.h"

typedef struct DescriptorSet {
  VkDescriptorSetLayout layout;
  VkDescriptorPool pool;
  VkDescriptorSet handle;
  VkBufferView views[2 * ACCESS_BUFFERS];
  Buffer address_table;
  uint32_t count;
  VkShaderStageFlags stages;
} DescriptorSet;

// `buffers` are by binding. Call descriptor_set_deinit after a failure too; it accepts a
// zero-initialized set.
bool descriptor_set_init(DescriptorSet *descriptors, const Device *device, const Buffer *buffers,
                         uint32_t count, VkShaderStageFlags stages, Status *status);
// Binds other buffers. No command buffer that was recorded before may run again.
bool descriptor_set_update(DescriptorSet *descriptors, const Device *device, const Buffer *buffers,
                           Status *status);
void descriptor_set_deinit(DescriptorSet *descriptors, const Device *device);

#endif
