#include "gpu/vulkan/descriptor_set.h"

enum { MAX_DESCRIPTORS = (1 + VIEW_KIND_COUNT) * KERNEL_MAX_BUFFERS };

typedef struct DescriptorList {
  VkDescriptorSetLayoutBinding layout_bindings[MAX_DESCRIPTORS];
  VkDescriptorBufferInfo buffers[MAX_DESCRIPTORS];
  VkBufferView views[MAX_DESCRIPTORS];
  uint32_t count;
} DescriptorList;

static void add_descriptor(DescriptorList *list, uint32_t binding, VkDescriptorType type,
                           const Buffer *buffer, VkBufferView view) {
  list->layout_bindings[list->count] =
      (VkDescriptorSetLayoutBinding){binding, type, .descriptorCount = 1};
  list->buffers[list->count] = (VkDescriptorBufferInfo){buffer->handle, 0, buffer->size};
  list->views[list->count++] = view;
}

static void list_descriptors(const KernelBindings *bindings, const BufferTable *table,
                             DescriptorList *list) {
  list->count = 0;
  if (bindings->has_address_table) {
    add_descriptor(list, ACCESS_ADDRESS_TABLE, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, &table->addresses,
                   VK_NULL_HANDLE);
  }
  for (uint32_t binding = 0; binding < bindings->count; binding++) {
    const TableBuffer *entry = &table->buffers[bindings->buffers[binding]];
    add_descriptor(list, binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, &entry->buffer,
                   VK_NULL_HANDLE);
    for (ViewKind kind = 0; kind < VIEW_KIND_COUNT; kind++) {
      if ((bindings->views[kind] >> binding & 1U) != 0) {
        add_descriptor(list, bindings_of_view(binding, kind),
                       VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, &entry->buffer, entry->views[kind]);
      }
    }
  }
}

static bool create_layouts(DescriptorSet *descriptors, const BufferTable *table,
                           VkPushConstantRange constants, Status *status) {
  DescriptorList list;
  list_descriptors(&descriptors->bindings, table, &list);
  for (uint32_t i = 0; i < list.count; i++) {
    list.layout_bindings[i].stageFlags = constants.stageFlags;
  }
  VkDescriptorSetLayoutCreateInfo set = {.sType =
                                             VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = list.count,
                                         .pBindings = list.layout_bindings};
  VkPipelineLayoutCreateInfo pipeline = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &descriptors->layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
  VkDevice device = table->device->handle;
  return VULKAN_OK(vkCreateDescriptorSetLayout, device, &set, NULL, &descriptors->layout) &&
         VULKAN_OK(vkCreatePipelineLayout, device, &pipeline, NULL, &descriptors->pipeline_layout);
}

static bool allocate_set(DescriptorSet *descriptors, VkDevice device, Status *status) {
  const VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, KERNEL_MAX_BUFFERS},
      {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, VIEW_KIND_COUNT * KERNEL_MAX_BUFFERS},
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
  VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1,
                                     .poolSizeCount = COUNT_OF(sizes),
                                     .pPoolSizes = sizes};
  if (!VULKAN_OK(vkCreateDescriptorPool, device, &pool, NULL, &descriptors->pool)) {
    return false;
  }
  VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                     .descriptorPool = descriptors->pool,
                                     .descriptorSetCount = 1,
                                     .pSetLayouts = &descriptors->layout};
  return VULKAN_OK(vkAllocateDescriptorSets, device, &set, &descriptors->handle);
}

void descriptor_set_write(const DescriptorSet *descriptors, const BufferTable *table) {
  DescriptorList list;
  list_descriptors(&descriptors->bindings, table, &list);
  for (uint32_t i = 0; i < list.count; i++) {
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = descriptors->handle,
                                  .dstBinding = list.layout_bindings[i].binding,
                                  .descriptorCount = 1,
                                  .descriptorType = list.layout_bindings[i].descriptorType,
                                  .pBufferInfo = &list.buffers[i],
                                  .pTexelBufferView = &list.views[i]};
    vkUpdateDescriptorSets(table->device->handle, 1, &write, 0, NULL);
  }
}

bool descriptor_set_init(DescriptorSet *descriptors, const BufferTable *table,
                         const KernelBindings *bindings, VkPushConstantRange constants,
                         Status *status) {
  *descriptors = (DescriptorSet){.bindings = *bindings};
  if (!create_layouts(descriptors, table, constants, status) ||
      !allocate_set(descriptors, table->device->handle, status)) {
    return false;
  }
  descriptor_set_write(descriptors, table);
  return true;
}

void descriptor_set_deinit(DescriptorSet *descriptors, const Device *device) {
  vkDestroyDescriptorPool(device->handle, descriptors->pool, NULL);
  vkDestroyPipelineLayout(device->handle, descriptors->pipeline_layout, NULL);
  vkDestroyDescriptorSetLayout(device->handle, descriptors->layout, NULL);
  *descriptors = (DescriptorSet){0};
}
