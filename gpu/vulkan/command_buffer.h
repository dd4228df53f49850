// One command buffer on one queue, with its pool and timeline semaphore. One thread records it,
// submits it and waits for it.
#ifndef JOUNCE_GPU_VULKAN_COMMAND_BUFFER_H
#define JOUNCE_GPU_VULKAN_COMMAND_BUFFER_H

#include "gpu/vulkan/buffer.h"

typedef struct CommandBuffer {
  VkDevice device;
  VkQueue queue;
  uint32_t timeout_seconds;
  VkCommandPool pool;
  VkCommandBuffer handle;
  VkSemaphore timeline; // Counts finished submissions.
  uint64_t submissions;
  bool is_recording;
  // What is bound for compute, so that it is not bound again.
  VkPipeline bound_pipeline;
  VkDescriptorSet bound_set;
} CommandBuffer;

// Call command_buffer_deinit after a failure too. It accepts a zero-initialized command buffer.
bool command_buffer_init(CommandBuffer *commands, VkDevice device, DeviceQueue queue,
                         Status *status);
void command_buffer_deinit(CommandBuffer *commands);

bool command_buffer_begin(CommandBuffer *commands, Status *status);
// A full barrier: orders all earlier transfers, kernels and `other_stages` ahead of all later ones.
void command_buffer_barrier(const CommandBuffer *commands, VkPipelineStageFlags other_stages);
// A cheaper barrier between compute kernels alone. It does not cover the arguments of an indirect
// dispatch.
void command_buffer_kernel_barrier(const CommandBuffer *commands);
// Records nothing for an empty region.
void command_buffer_copy(const CommandBuffer *commands, const Buffer *from, const Buffer *to,
                         VkBufferCopy region);
// Does not wait. Begin again only once a later submission to the queue has finished. If nothing has
// been recorded since the last submission, it submits the same commands again.
bool command_buffer_submit(CommandBuffer *commands, Status *status);
// Polls for up to `polling_ns` before it sleeps, since waking takes tens of microseconds. If the
// device has hung, it ends the process.
bool command_buffer_wait(const CommandBuffer *commands, uint64_t polling_ns, Status *status);
// Submits, and returns once the host can read what was written.
bool command_buffer_finish(CommandBuffer *commands, Status *status);

#endif
