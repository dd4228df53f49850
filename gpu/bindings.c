#include "gpu/bindings.h"

enum { MAX_DESCRIPTORS = 3 * ACCESS_BUFFERS };

typedef struct Draft {
  VkDescriptorSetLayoutBinding slots[MAX_DESCRIPTORS];
  VkDescriptorBufferInfo buffers[MAX_DESCRIPTORS];
  VkBufferView views[MAX_DESCRIPTORS];
  uint32_t count;
} Draft;

static void add(Draft *draft, uint32_t binding, VkDescriptorType type, VkShaderStageFlags stages,
                const Buffer *buffer, VkBufferView view) {
  draft->slots[draft->count] =
      (VkDescriptorSetLayoutBinding){binding, type, 1, .stageFlags = stages};
  draft->buffers[draft->count] = (VkDescriptorBufferInfo){buffer->handle, 0, buffer->size};
  draft->views[draft->count++] = view;
}

static bool add_view(Bindings *bindings, Draft *draft, const Device *device, uint32_t binding,
                     const Buffer *buffer, VkFormat format, Status *status) {
  VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                 .buffer = buffer->handle,
                                 .format = format,
                                 .range = VK_WHOLE_SIZE};
  VkBufferView *view = &bindings->views[binding - ACCESS_WORD_VIEWS];
  vkDestroyBufferView(device->handle, *view, NULL);
  *view = VK_NULL_HANDLE;
  bool ok = VULKAN_OK(vkCreateBufferView, device->handle, &info, NULL, view);
  add(draft, binding, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, VK_SHADER_STAGE_COMPUTE_BIT, buffer,
      *view);
  return ok;
}

static void add_reaches(Bindings *bindings, Draft *draft, const Device *device,
                        const Buffer *buffers) {
  for (uint32_t i = 0; i < bindings->count; i++) {
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffers[i].handle};
    ((Reach *)bindings->reaches.mapped)[i] =
        (Reach){vkGetBufferDeviceAddress(device->handle, &info),
                buffer_whole_quads(buffers[i].size) / sizeof(uint32_t)};
  }
  add(draft, ACCESS_REACHES, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_SHADER_STAGE_COMPUTE_BIT,
      &bindings->reaches, VK_NULL_HANDLE);
}

static bool create_set(Bindings *bindings, VkDevice device, const Draft *draft, Status *status) {
  VkDescriptorSetLayoutCreateInfo layout = {.sType =
                                                VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = draft->count,
                                            .pBindings = draft->slots};
  const VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, ACCESS_BUFFERS},
      {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, COUNT_OF(bindings->views)},
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
  VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1,
                                     .poolSizeCount = COUNT_OF(sizes),
                                     .pPoolSizes = sizes};
  if (!VULKAN_OK(vkCreateDescriptorSetLayout, device, &layout, NULL, &bindings->layout) ||
      !VULKAN_OK(vkCreateDescriptorPool, device, &pool, NULL, &bindings->pool)) {
    return false;
  }
  VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                     .descriptorPool = bindings->pool,
                                     .descriptorSetCount = 1,
                                     .pSetLayouts = &bindings->layout};
  return VULKAN_OK(vkAllocateDescriptorSets, device, &set, &bindings->set);
}

static void write_set(const Bindings *bindings, VkDevice device, const Draft *draft) {
  for (uint32_t i = 0; i < draft->count; i++) {
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = bindings->set,
                                  .dstBinding = draft->slots[i].binding,
                                  .descriptorCount = 1,
                                  .descriptorType = draft->slots[i].descriptorType,
                                  .pBufferInfo = &draft->buffers[i],
                                  .pTexelBufferView = &draft->views[i]};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
}

bool bindings_update(Bindings *bindings, const Device *device, const Buffer *buffers,
                     Status *status) {
  Draft draft = {0};
  if (device->access == ACCESS_POINTERS) {
    add_reaches(bindings, &draft, device, buffers);
  }
  bool ok = true;
  for (uint32_t i = 0; ok && i < bindings->count; i++) {
    const Buffer *buffer = &buffers[i];
    add(&draft, i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bindings->stages, buffer, VK_NULL_HANDLE);
    ok = device->access != ACCESS_TEXELS ||
         (add_view(bindings, &draft, device, ACCESS_WORD_VIEWS + i, buffer, VK_FORMAT_R32_UINT,
                   status) &&
          add_view(bindings, &draft, device, ACCESS_QUAD_VIEWS + i, buffer,
                   VK_FORMAT_R32G32B32A32_UINT, status));
  }
  ok = ok &&
       (bindings->set != VK_NULL_HANDLE || create_set(bindings, device->handle, &draft, status));
  if (ok) {
    write_set(bindings, device->handle, &draft);
  }
  return ok;
}

bool bindings_init(Bindings *bindings, const Device *device, const Buffer *buffers, uint32_t count,
                   VkShaderStageFlags stages, Status *status) {
  *bindings = (Bindings){.count = count, .stages = stages};
  return (device->access != ACCESS_POINTERS ||
          buffer_init(&bindings->reaches, device, ACCESS_BUFFERS * sizeof(Reach), RESIDENCE_INBOX,
                      status)) &&
         bindings_update(bindings, device, buffers, status);
}

void bindings_deinit(Bindings *bindings, const Device *device) {
  vkDestroyDescriptorPool(device->handle, bindings->pool, NULL);
  vkDestroyDescriptorSetLayout(device->handle, bindings->layout, NULL);
  for (size_t i = 0; i < COUNT_OF(bindings->views); i++) {
    vkDestroyBufferView(device->handle, bindings->views[i], NULL);
  }
  buffer_deinit(&bindings->reaches, device);
}
