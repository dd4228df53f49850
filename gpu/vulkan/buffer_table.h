// Buffers that are declared in a table and sized by capacities, with the texel views or the
// addresses through which kernels reach them.
#ifndef JOUNCE_GPU_VULKAN_BUFFER_TABLE_H
#define JOUNCE_GPU_VULKAN_BUFFER_TABLE_H

#include "gpu/vulkan/command_buffer.h"

#define TABLE_MAX_CAPACITIES 64

// An array of `rows` rows, each of which has `entry_bytes` for every entry of a capacity. Several
// arrays may take turns in one buffer, which is then as large as the largest.
typedef struct ArrayDef {
  uint32_t buffer;
  uint32_t capacity;
  uint32_t rows;
  uint32_t entry_bytes; // A multiple of 4.
  // These count only for a buffer's first array.
  MemoryKind memory;
  bool has_mirror; // A buffer on the device has a copy in host memory, which its owner keeps.
  bool is_lasting; // Growth keeps the content, and zeroes the new entries.
} ArrayDef;

typedef struct BufferTableDef {
  const char *name; // For messages.
  // The first `buffer_count` are the first arrays of their buffers, in order.
  const ArrayDef *arrays;
  uint32_t array_count;
  uint32_t buffer_count;
  uint32_t capacity_count;
} BufferTableDef;

typedef struct TableBuffer {
  Buffer buffer; // The one that kernels see.
  Buffer mirror;
  VkBufferView views[VIEW_KIND_COUNT]; // Only with ACCESS_TEXELS.
} TableBuffer;

typedef struct BufferTable {
  const Device *device;
  BufferTableDef def;
  uint64_t capacities[TABLE_MAX_CAPACITIES];
  TableBuffer *buffers;
  Buffer addresses;    // Only with ACCESS_POINTERS.
  uint64_t generation; // Changes whenever buffers are replaced.
} BufferTable;

// Buffers on the device start with no content. A buffer that the device cannot bind is
// STATUS_TOO_LARGE. Call buffer_table_deinit after a failure too; it accepts a zero-initialized
// table.
bool buffer_table_init(BufferTable *table, const Device *device, const BufferTableDef *def,
                       const uint64_t *capacities, Status *status);
void buffer_table_deinit(BufferTable *table);

// Raises the capacities that are lower than these, and replaces the buffers that are then too
// small. It changes nothing if it fails. The device must have no work, and `commands` is used to
// copy content. If the generation has changed, call program_rebind, and run no command buffer that
// was recorded before.
bool buffer_table_grow(BufferTable *table, const uint64_t *capacities, CommandBuffer *commands,
                       Status *status);

// The memory of the buffers that are on the device.
uint64_t buffer_table_device_bytes(const BufferTable *table);

// The bytes from one row of a buffer's first array to the next.
static inline VkDeviceSize buffer_table_row_bytes(const BufferTable *table, uint32_t buffer) {
  const ArrayDef *array = &table->def.arrays[buffer];
  return table->capacities[array->capacity] * array->entry_bytes;
}

// The buffer's mirror, or the buffer itself if it is in host memory. Otherwise NULL.
static inline void *buffer_table_host(const BufferTable *table, uint32_t buffer) {
  const TableBuffer *entry = &table->buffers[buffer];
  return entry->mirror.mapped != NULL ? entry->mirror.mapped : entry->buffer.mapped;
}

// These record a copy of a range from a mirror to its buffer, or back.
void buffer_table_upload(const BufferTable *table, const CommandBuffer *commands, uint32_t buffer,
                         VkDeviceSize offset, VkDeviceSize size);
void buffer_table_download(const BufferTable *table, const CommandBuffer *commands, uint32_t buffer,
                           VkDeviceSize offset, VkDeviceSize size);

#endif
