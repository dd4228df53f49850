#include "gpu/vulkan/buffer_table.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/memory.h"

// Vulkan has no empty buffers, so an array has room for at least one entry.
static VkDeviceSize needed_size(const BufferTableDef *def, const uint64_t *capacities,
                                uint32_t buffer) {
  VkDeviceSize size = 0;
  for (const ArrayDef *array = def->arrays; array < def->arrays + def->array_count; array++) {
    uint64_t entries = capacities[array->capacity] > 0 ? capacities[array->capacity] : 1;
    VkDeviceSize bytes = entries * array->rows * array->entry_bytes;
    size = array->buffer == buffer && bytes > size ? bytes : size;
  }
  return size;
}

static bool create_views(TableBuffer *entry, const Device *device, Status *status) {
  const VkFormat formats[VIEW_KIND_COUNT] = {
      [VIEW_WORDS] = VK_FORMAT_R32_UINT, [VIEW_QUADS] = VK_FORMAT_R32G32B32A32_UINT};
  bool ok = true;
  for (ViewKind kind = 0; ok && kind < VIEW_KIND_COUNT; kind++) {
    VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = entry->buffer.handle,
                                   .format = formats[kind],
                                   .range = VK_WHOLE_SIZE};
    ok = VULKAN_OK(vkCreateBufferView, device->handle, &info, NULL, &entry->views[kind]);
  }
  return ok;
}

static bool entry_init(TableBuffer *entry, const BufferTable *table, const ArrayDef *array,
                       VkDeviceSize size, Status *status) {
  const Device *device = table->device;
  if (size > device->limits.maxStorageBufferRange) {
    return status_fail(status, STATUS_TOO_LARGE, "",
                       "%s needs a buffer of %.0f MiB and the device binds at most %.0f",
                       table->def.name, (double)size / 0x1p20,
                       device->limits.maxStorageBufferRange / 0x1p20);
  }
  return buffer_init(&entry->buffer, device, size, array->memory, status) &&
         (!array->has_mirror || buffer_init(&entry->mirror, device, size, MEMORY_HOST, status)) &&
         (device->access != ACCESS_TEXELS || create_views(entry, device, status));
}

static void entry_deinit(TableBuffer *entry, const Device *device) {
  for (ViewKind kind = 0; kind < VIEW_KIND_COUNT; kind++) {
    vkDestroyBufferView(device->handle, entry->views[kind], NULL);
  }
  buffer_deinit(&entry->buffer, device);
  buffer_deinit(&entry->mirror, device);
}

static void write_addresses(const BufferTable *table) {
  BufferAddress *addresses = table->addresses.mapped;
  for (uint32_t i = 0; addresses != NULL && i < table->def.buffer_count; i++) {
    const Buffer *buffer = &table->buffers[i].buffer;
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffer->handle};
    addresses[i] = (BufferAddress){vkGetBufferDeviceAddress(table->device->handle, &info),
                                   buffer_round_size(buffer->size) / sizeof(uint32_t)};
  }
}

bool buffer_table_init(BufferTable *table, const Device *device, const BufferTableDef *def,
                       const uint64_t *capacities, Status *status) {
  assert(def->buffer_count <= TABLE_MAX_BUFFERS && def->capacity_count <= TABLE_MAX_CAPACITIES);
  *table = (BufferTable){.device = device,
                         .def = *def,
                         .buffers = memory_zeroed(def->buffer_count, sizeof(TableBuffer))};
  memcpy(table->capacities, capacities, def->capacity_count * sizeof *capacities);
  bool ok = device->access != ACCESS_POINTERS ||
            buffer_init(&table->addresses, device, TABLE_MAX_BUFFERS * sizeof(BufferAddress),
                        MEMORY_UPLOAD, status);
  for (uint32_t i = 0; ok && i < def->buffer_count; i++) {
    ok = entry_init(&table->buffers[i], table, &def->arrays[i], needed_size(def, capacities, i),
                    status);
  }
  if (ok) {
    write_addresses(table);
  }
  return ok;
}

void buffer_table_deinit(BufferTable *table) {
  if (table->buffers != NULL) {
    for (uint32_t i = 0; i < table->def.buffer_count; i++) {
      entry_deinit(&table->buffers[i], table->device);
    }
    buffer_deinit(&table->addresses, table->device);
    free(table->buffers);
  }
  *table = (BufferTable){0};
}

// Records the copy of each row to its place at the new stride, and copies the mirror's rows.
static void copy_rows(const BufferTable *old, const BufferTable *grown, uint32_t buffer,
                      const CommandBuffer *commands) {
  const TableBuffer *from = &old->buffers[buffer];
  const TableBuffer *to = &grown->buffers[buffer];
  VkDeviceSize size = buffer_table_row_bytes(old, buffer);
  VkDeviceSize stride = buffer_table_row_bytes(grown, buffer);
  vkCmdFillBuffer(commands->handle, to->buffer.handle, 0, VK_WHOLE_SIZE, 0);
  command_buffer_barrier(commands, 0);
  for (uint32_t row = 0; row < old->def.arrays[buffer].rows; row++) {
    command_buffer_copy(commands, &from->buffer, &to->buffer,
                        (VkBufferCopy){row * size, row * stride, size});
    if (from->mirror.mapped != NULL) {
      memcpy((uint8_t *)to->mirror.mapped + row * stride,
             (const uint8_t *)from->mirror.mapped + row * size, size);
    }
  }
}

static bool exists(const TableBuffer *entry) { return entry->buffer.handle != VK_NULL_HANDLE; }

// `grown` has only the new buffers. Submits nothing unless one of them is lasting.
static bool keep_content(const BufferTable *old, const BufferTable *grown, CommandBuffer *commands,
                         Status *status) {
  bool has_begun = false;
  for (uint32_t i = 0; i < old->def.buffer_count; i++) {
    if (exists(&grown->buffers[i]) && old->def.arrays[i].is_lasting) {
      if (!has_begun && !command_buffer_begin(commands, status)) {
        return false;
      }
      has_begun = true;
      copy_rows(old, grown, i, commands);
    }
  }
  return !has_begun || command_buffer_finish(commands, status);
}

bool buffer_table_grow(BufferTable *table, const uint64_t *capacities, CommandBuffer *commands,
                       Status *status) {
  const BufferTableDef *def = &table->def;
  TableBuffer others[TABLE_MAX_BUFFERS] = {0};
  BufferTable grown = *table;
  grown.buffers = others;
  for (uint32_t i = 0; i < def->capacity_count; i++) {
    grown.capacities[i] = capacities[i] > grown.capacities[i] ? capacities[i] : grown.capacities[i];
  }
  bool ok = true;
  bool replaces = false;
  for (uint32_t i = 0; ok && i < def->buffer_count; i++) {
    VkDeviceSize size = needed_size(def, grown.capacities, i);
    bool gains_entries = buffer_table_row_bytes(&grown, i) > buffer_table_row_bytes(table, i);
    if (size > table->buffers[i].buffer.size || (def->arrays[i].is_lasting && gains_entries)) {
      replaces = true;
      ok = entry_init(&others[i], table, &def->arrays[i], size, status);
    }
  }
  ok = ok && keep_content(table, &grown, commands, status);
  if (replaces) {
    vkQueueWaitIdle(commands->queue);
  }
  for (uint32_t i = 0; i < def->buffer_count; i++) {
    if (ok && exists(&others[i])) {
      entry_deinit(&table->buffers[i], table->device);
      table->buffers[i] = others[i];
    } else if (exists(&others[i])) {
      entry_deinit(&others[i], table->device);
    }
  }
  if (ok) {
    memcpy(table->capacities, grown.capacities, sizeof table->capacities);
    table->generation += replaces;
    write_addresses(table);
  }
  return ok;
}

uint64_t buffer_table_device_bytes(const BufferTable *table) {
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < table->def.buffer_count; i++) {
    MemoryKind memory = table->def.arrays[i].memory;
    if (memory == MEMORY_DEVICE || memory == MEMORY_UPLOAD) {
      bytes += table->buffers[i].buffer.allocated;
    }
  }
  return bytes;
}

void buffer_table_upload(const BufferTable *table, const CommandBuffer *commands, uint32_t buffer,
                         VkDeviceSize offset, VkDeviceSize size) {
  const TableBuffer *entry = &table->buffers[buffer];
  command_buffer_copy(commands, &entry->mirror, &entry->buffer,
                      (VkBufferCopy){offset, offset, size});
}

void buffer_table_download(const BufferTable *table, const CommandBuffer *commands, uint32_t buffer,
                           VkDeviceSize offset, VkDeviceSize size) {
  const TableBuffer *entry = &table->buffers[buffer];
  command_buffer_copy(commands, &entry->buffer, &entry->mirror,
                      (VkBufferCopy){offset, offset, size});
}
