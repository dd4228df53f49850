// One command buffer on one queue, with its pool and timeline semaphore. One thread records it,
// submits it and waits for it.
#ifndef JOUNCE_GPU_CHANNEL_H
#define JOUNCE_GPU_CHANNEL_H

#include "gpu/device.h"

typedef struct Channel {
  VkDevice device;
  VkQueue queue;
  uint32_t patience_seconds;
  VkCommandPool pool;
  VkCommandBuffer commands;
  VkSemaphore timeline; // Counts finished submissions.
  uint64_t submissions;
  bool is_recording;
} Channel;

// Call command_buffer_deinit after a failure too. It accepts a zero-initialized command buffer.
bool channel_init(Channel *commands, VkDevice device, DeviceQueue queue, Status *status);
void channel_deinit(Channel *commands);

bool channel_begin(Channel *commands, Status *status);
// A full barrier: orders all earlier transfers, kernels and `other_stages` ahead of all later ones.
void channel_barrier(const Channel *commands, VkPipelineStageFlags other_stages);
// A cheaper barrier between compute kernels alone. It does not cover the arguments of an indirect
// dispatch.
void channel_kernel_barrier(const Channel *commands);
// Does not wait. Begin again only once a later submission to the queue has finished. If nothing has
// been recorded since the last submission, it submits the same commands again.
bool channel_submit(Channel *commands, Status *status);
// Polls for up to `polling_ns` before it sleeps, since waking takes tens of microseconds. If the
// device has hung, it ends the process.
bool channel_wait(const Channel *commands, uint64_t polling_ns, Status *status);
// Submits, and returns once the host can read what was written.
bool channel_finish(Channel *commands, Status *status);

#endif
