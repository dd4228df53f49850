#include "gpu/vulkan/buffer.h"

#include <string.h>

// The first allowed type that has all of `required` and `preferred`, or else the first that has all
// of `required`.
static uint32_t find_memory_type(const Device *device, uint32_t allowed,
                                 VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred) {
  uint32_t found = UINT32_MAX;
  for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++) {
    VkMemoryPropertyFlags flags = device->memory.memoryTypes[i].propertyFlags;
    if ((allowed >> i & 1U) == 0 || (flags & required) != required) {
      continue;
    }
    if ((flags & preferred) == preferred) {
      return i;
    }
    found = found == UINT32_MAX ? i : found;
  }
  return found;
}

static VkDeviceSize padded_size(const Device *device, VkDeviceSize size) {
  size = buffer_round_size(size);
  if (device->access == ACCESS_POINTERS) {
    return size + ACCESS_SPARE_BYTES;
  }
  // lavapipe compiles each kernel again once a view's length becomes a power of two.
  return device->access == ACCESS_TEXELS && (size & (size - 1)) == 0 ? size + 80 : size;
}

bool buffer_init(Buffer *buffer, const Device *device, VkDeviceSize size, MemoryKind kind,
                 Status *status) {
  *buffer = (Buffer){.size = size};
  bool has_address = device->access == ACCESS_POINTERS;
  VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = padded_size(device, size),
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               (has_address
                    ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                    : 0) |
               (device->access == ACCESS_TEXELS ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT : 0)};
  if (!VULKAN_OK(vkCreateBuffer, device->handle, &info, NULL, &buffer->handle)) {
    return false;
  }
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device->handle, buffer->handle, &requirements);
  buffer->allocated = requirements.size;

  // Vulkan promises every buffer a device-local type and a coherent host type.
  bool on_host = kind != MEMORY_DEVICE;
  VkMemoryPropertyFlags preferred = on_host && kind != MEMORY_UPLOAD
                                        ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                        : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                     .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo allocation = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .pNext = has_address ? &flags : NULL,
      .allocationSize = requirements.size,
      .memoryTypeIndex = find_memory_type(device, requirements.memoryTypeBits,
                                          on_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                                  : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                                          preferred)};
  if (!VULKAN_OK(vkAllocateMemory, device->handle, &allocation, NULL, &buffer->memory) ||
      !VULKAN_OK(vkBindBufferMemory, device->handle, buffer->handle, buffer->memory, 0)) {
    return false;
  }
  if (on_host) {
    if (!VULKAN_OK(vkMapMemory, device->handle, buffer->memory, 0, size, 0, &buffer->mapped)) {
      return false;
    }
    memset(buffer->mapped, 0, kind != MEMORY_HOST_UNINITIALIZED ? size : 0);
  }
  return true;
}

void buffer_deinit(Buffer *buffer, const Device *device) {
  vkDestroyBuffer(device->handle, buffer->handle, NULL);
  vkFreeMemory(device->handle, buffer->memory, NULL);
  *buffer = (Buffer){0};
}
