#include "gpu/vulkan/command_buffer.h"

#include <stdlib.h>

#include "platform/clock.h"
#include "platform/log.h"

static const VkPipelineStageFlags working_stages =
    VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
static const VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;

bool command_buffer_init(CommandBuffer *commands, VkDevice device, DeviceQueue queue,
                         Status *status) {
  *commands = (CommandBuffer){
      .device = device, .queue = queue.handle, .timeout_seconds = queue.timeout_seconds};
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .queueFamilyIndex = queue.family};
  if (!VULKAN_OK(vkCreateCommandPool, device, &pool, NULL, &commands->pool)) {
    return false;
  }
  VkCommandBufferAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = commands->pool,
                                            .commandBufferCount = 1};
  VkSemaphoreTypeCreateInfo timeline = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                     .pNext = &timeline};
  return VULKAN_OK(vkAllocateCommandBuffers, device, &allocation, &commands->handle) &&
         VULKAN_OK(vkCreateSemaphore, device, &semaphore, NULL, &commands->timeline);
}

void command_buffer_deinit(CommandBuffer *commands) {
  if (commands->device != VK_NULL_HANDLE) {
    vkQueueWaitIdle(commands->queue);
    vkDestroySemaphore(commands->device, commands->timeline, NULL);
    vkDestroyCommandPool(commands->device, commands->pool, NULL);
  }
}

bool command_buffer_begin(CommandBuffer *commands, Status *status) {
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  commands->is_recording = true;
  commands->bound_pipeline = VK_NULL_HANDLE;
  commands->bound_set = VK_NULL_HANDLE;
  return VULKAN_OK(vkResetCommandPool, commands->device, commands->pool, 0) &&
         VULKAN_OK(vkBeginCommandBuffer, commands->handle, &begin);
}

void command_buffer_barrier(const CommandBuffer *commands, VkPipelineStageFlags other_stages) {
  VkPipelineStageFlags stages = working_stages | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | other_stages;
  VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = writes,
                            .dstAccessMask = writes | VK_ACCESS_SHADER_READ_BIT |
                                             VK_ACCESS_TRANSFER_READ_BIT |
                                             VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
  vkCmdPipelineBarrier(commands->handle, stages, stages, 0, 1, &memory, 0, NULL, 0, NULL);
}

void command_buffer_kernel_barrier(const CommandBuffer *commands) {
  VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                            .dstAccessMask =
                                VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_SHADER_READ_BIT};
  vkCmdPipelineBarrier(commands->handle, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &memory, 0, NULL, 0, NULL);
}

void command_buffer_copy(const CommandBuffer *commands, const Buffer *from, const Buffer *to,
                         VkBufferCopy region) {
  if (region.size > 0) {
    vkCmdCopyBuffer(commands->handle, from->handle, to->handle, 1, &region);
  }
}

static bool end_recording(CommandBuffer *commands, Status *status) {
  VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                             .srcAccessMask = writes,
                             .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands->handle, working_stages, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                       0, NULL, 0, NULL);
  commands->is_recording = false;
  return VULKAN_OK(vkEndCommandBuffer, commands->handle);
}

bool command_buffer_submit(CommandBuffer *commands, Status *status) {
  commands->submissions++;
  VkTimelineSemaphoreSubmitInfo signal = {.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                          .signalSemaphoreValueCount = 1,
                                          .pSignalSemaphoreValues = &commands->submissions};
  VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .pNext = &signal,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands->handle,
                         .signalSemaphoreCount = 1,
                         .pSignalSemaphores = &commands->timeline};
  return (!commands->is_recording || end_recording(commands, status)) &&
         VULKAN_OK(vkQueueSubmit, commands->queue, 1, &submit, VK_NULL_HANDLE);
}

bool command_buffer_wait(const CommandBuffer *commands, uint64_t polling_ns, Status *status) {
  uint64_t end_ns = clock_now_ns() + polling_ns;
  for (uint64_t finished = 0; finished < commands->submissions && clock_now_ns() < end_ns;) {
    if (!VULKAN_OK(vkGetSemaphoreCounterValue, commands->device, commands->timeline, &finished)) {
      return false;
    }
  }
  VkSemaphoreWaitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                              .semaphoreCount = 1,
                              .pSemaphores = &commands->timeline,
                              .pValues = &commands->submissions};
  VkResult result =
      vkWaitSemaphores(commands->device, &wait, commands->timeout_seconds * NS_PER_SECOND);
  // Nothing on a hung device can be freed, since freeing would wait for it for ever.
  if (result == VK_TIMEOUT) {
    log_error("the device has not answered for %u s, so the process is ending",
              commands->timeout_seconds);
    _Exit(EXIT_FAILURE);
  }
  return vulkan_check(result, "vkWaitSemaphores", status);
}

bool command_buffer_finish(CommandBuffer *commands, Status *status) {
  return command_buffer_submit(commands, status) && command_buffer_wait(commands, 0, status);
}
