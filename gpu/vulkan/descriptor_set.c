#include "gpu/vulkan/descriptor_set.h"

enum { MAX_DESCRIPTORS = 3 * ACCESS_BUFFERS };

typedef struct DescriptorList {
  VkDescriptorSetLayoutBinding layout_bindings[MAX_DESCRIPTORS];
  VkDescriptorBufferInfo buffers[MAX_DESCRIPTORS];
  VkBufferView views[MAX_DESCRIPTORS];
  uint32_t count;
} DescriptorList;

static void add_descriptor(DescriptorList *list, uint32_t binding, VkDescriptorType type,
                           VkShaderStageFlags stages, const Buffer *buffer, VkBufferView view) {
  list->layout_bindings[list->count] =
      (VkDescriptorSetLayoutBinding){binding, type, 1, .stageFlags = stages};
  list->buffers[list->count] = (VkDescriptorBufferInfo){buffer->handle, 0, buffer->size};
  list->views[list->count++] = view;
}

static bool add_view(DescriptorSet *descriptors, DescriptorList *list, const Device *device,
                     uint32_t binding, const Buffer *buffer, VkFormat format, Status *status) {
  VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                 .buffer = buffer->handle,
                                 .format = format,
                                 .range = VK_WHOLE_SIZE};
  VkBufferView *view = &descriptors->views[binding - ACCESS_WORD_VIEWS];
  vkDestroyBufferView(device->handle, *view, NULL);
  *view = VK_NULL_HANDLE;
  bool ok = VULKAN_OK(vkCreateBufferView, device->handle, &info, NULL, view);
  add_descriptor(list, binding, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
                 VK_SHADER_STAGE_COMPUTE_BIT, buffer, *view);
  return ok;
}

static void add_address_table(DescriptorSet *descriptors, DescriptorList *list,
                              const Device *device, const Buffer *buffers) {
  for (uint32_t i = 0; i < descriptors->count; i++) {
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffers[i].handle};
    ((BufferAddress *)descriptors->address_table.mapped)[i] =
        (BufferAddress){vkGetBufferDeviceAddress(device->handle, &info),
                        buffer_round_size(buffers[i].size) / sizeof(uint32_t)};
  }
  add_descriptor(list, ACCESS_ADDRESS_TABLE, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                 VK_SHADER_STAGE_COMPUTE_BIT, &descriptors->address_table, VK_NULL_HANDLE);
}

static bool create_set(DescriptorSet *descriptors, VkDevice device, const DescriptorList *list,
                       Status *status) {
  VkDescriptorSetLayoutCreateInfo layout = {.sType =
                                                VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = list->count,
                                            .pBindings = list->layout_bindings};
  const VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, ACCESS_BUFFERS},
      {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, COUNT_OF(descriptors->views)},
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
  VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1,
                                     .poolSizeCount = COUNT_OF(sizes),
                                     .pPoolSizes = sizes};
  if (!VULKAN_OK(vkCreateDescriptorSetLayout, device, &layout, NULL, &descriptors->layout) ||
      !VULKAN_OK(vkCreateDescriptorPool, device, &pool, NULL, &descriptors->pool)) {
    return false;
  }
  VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                     .descriptorPool = descriptors->pool,
                                     .descriptorSetCount = 1,
                                     .pSetLayouts = &descriptors->layout};
  return VULKAN_OK(vkAllocateDescriptorSets, device, &set, &descriptors->handle);
}

static void write_set(const DescriptorSet *descriptors, VkDevice device,
                      const DescriptorList *list) {
  for (uint32_t i = 0; i < list->count; i++) {
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = descriptors->handle,
                                  .dstBinding = list->layout_bindings[i].binding,
                                  .descriptorCount = 1,
                                  .descriptorType = list->layout_bindings[i].descriptorType,
                                  .pBufferInfo = &list->buffers[i],
                                  .pTexelBufferView = &list->views[i]};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
}

bool descriptor_set_update(DescriptorSet *descriptors, const Device *device, const Buffer *buffers,
                           Status *status) {
  DescriptorList list = {0};
  if (device->access == ACCESS_POINTERS) {
    add_address_table(descriptors, &list, device, buffers);
  }
  bool ok = true;
  for (uint32_t i = 0; ok && i < descriptors->count; i++) {
    const Buffer *buffer = &buffers[i];
    add_descriptor(&list, i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, descriptors->stages, buffer,
                   VK_NULL_HANDLE);
    ok = device->access != ACCESS_TEXELS ||
         (add_view(descriptors, &list, device, ACCESS_WORD_VIEWS + i, buffer, VK_FORMAT_R32_UINT,
                   status) &&
          add_view(descriptors, &list, device, ACCESS_QUAD_VIEWS + i, buffer,
                   VK_FORMAT_R32G32B32A32_UINT, status));
  }
  ok = ok && (descriptors->handle != VK_NULL_HANDLE ||
              create_set(descriptors, device->handle, &list, status));
  if (ok) {
    write_set(descriptors, device->handle, &list);
  }
  return ok;
}

bool descriptor_set_init(DescriptorSet *descriptors, const Device *device, const Buffer *buffers,
                         uint32_t count, VkShaderStageFlags stages, Status *status) {
  *descriptors = (DescriptorSet){.count = count, .stages = stages};
  return (device->access != ACCESS_POINTERS ||
          buffer_init(&descriptors->address_table, device, ACCESS_BUFFERS * sizeof(BufferAddress),
                      MEMORY_UPLOAD, status)) &&
         descriptor_set_update(descriptors, device, buffers, status);
}

void descriptor_set_deinit(DescriptorSet *descriptors, const Device *device) {
  vkDestroyDescriptorPool(device->handle, descriptors->pool, NULL);
  vkDestroyDescriptorSetLayout(device->handle, descriptors->layout, NULL);
  for (size_t i = 0; i < COUNT_OF(descriptors->views); i++) {
    vkDestroyBufferView(device->handle, descriptors->views[i], NULL);
  }
  buffer_deinit(&descriptors->address_table, device);
}
