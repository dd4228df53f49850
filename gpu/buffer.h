// A buffer with memory of its own.
#ifndef JOUNCE_GPU_BUFFER_H
#define JOUNCE_GPU_BUFFER_H

#include "gpu/device.h"

typedef enum Residence {
  RESIDENCE_DEVICE,
  RESIDENCE_HOST, // Mapped, coherent, zeroed, and cached where the device offers that.
  // Mapped, coherent and zeroed, but device-local where that is offered. Never read it back.
  RESIDENCE_INBOX,
  RESIDENCE_UNSET_HOST, // As MEMORY_HOST but not zeroed, so unused pages may cost nothing.
} Residence;

typedef struct Buffer {
  VkBuffer handle;
  VkDeviceMemory memory;
  VkDeviceSize size;
  VkDeviceSize allocated;
  void *mapped;
} Buffer;

// Kernels read 16 bytes at a time, so a buffer is rounded up to that.
static inline VkDeviceSize buffer_whole_quads(VkDeviceSize size) { return (size + 15) / 16 * 16; }

// Call buffer_deinit after a failure too. It accepts a zero-initialized buffer.
bool buffer_init(Buffer *buffer, const Device *device, VkDeviceSize size, Residence kind,
                 Status *status);
void buffer_deinit(Buffer *buffer, const Device *device);

#endif
