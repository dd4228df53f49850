// The descriptor set of a program: its storage buffers, and what the device's access needs beside
// them.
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

// `buffers` are by binding. Call bindings_deinit after a failure too. It also accepts zeros.
bool bindings_init(Bindings *bindings, const Device *device, const Buffer *buffers, uint32_t count,
                   VkShaderStageFlags stages, Status *status);
// Binds other buffers. No command buffer that was recorded before may run again.
bool bindings_update(Bindings *bindings, const Device *device, const Buffer *buffers,
                     Status *status);
void bindings_deinit(Bindings *bindings, const Device *device);

#endif
