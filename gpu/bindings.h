// The descriptor set of a program: its storage buffers, and the texel views or address table that
// the device's BufferAccess needs.
#ifndef JOUNCE_GPU_BINDINGS_H
#define JOUNCE_GPU_BINDINGS_H

#include "gpu/access/access.h"
#include "gpu/buffer.h"

typedef struct Bindings {
  VkDescriptorSetLayout layout;
  VkDescriptorPool pool;
  VkDescriptorSet set;
  VkBufferView views[2 * ACCESS_BUFFERS];
  Buffer reaches;
  uint32_t count;
  VkShaderStageFlags stages;
} Bindings;

// `buffers` are by binding. Call descriptor_set_deinit after a failure too; it accepts a
// zero-initialized set.
bool bindings_init(Bindings *descriptors, const Device *device, const Buffer *buffers, uint32_t count,
                   VkShaderStageFlags stages, Status *status);
// Binds other buffers. No command buffer that was recorded before may run again.
bool bindings_update(Bindings *descriptors, const Device *device, const Buffer *buffers,
                     Status *status);
void bindings_deinit(Bindings *descriptors, const Device *device);

#endif
