// A buffer with memory of its own.
#ifndef JOUNCE_GPU_VULKAN_BUFFER_H
#define JOUNCE_GPU_VULKAN_BUFFER_H

#include "gpu/vulkan/device.h"

typedef enum MemoryKind {
  MEMORY_DEVICE,
  MEMORY_HOST, // Mapped, coherent, zeroed, and cached where the device offers that.
  // Mapped, coherent and zeroed, but device-local where that is offered. Never read it back.
  MEMORY_UPLOAD,
  MEMORY_HOST_UNINITIALIZED, // As MEMORY_HOST but not zeroed, so unused pages may cost nothing.
} MemoryKind;

typedef struct Buffer {
  VkBuffer handle;
  VkDeviceMemory memory;
  VkDeviceSize size;
  VkDeviceSize allocated;
  void *mapped;
} Buffer;

// Kernels read 16 bytes at a time, so a buffer is rounded up to that.
static inline VkDeviceSize buffer_round_size(VkDeviceSize size) { return (size + 15) / 16 * 16; }

// Call buffer_deinit after a failure too. It accepts a zero-initialized buffer.
bool buffer_init(Buffer *buffer, const Device *device, VkDeviceSize size, MemoryKind kind,
                 Status *status);
void buffer_deinit(Buffer *buffer, const Device *device);

#endif
