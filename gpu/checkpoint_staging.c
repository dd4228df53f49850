#include "gpu/checkpoint_staging.h"

#include <stddef.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "gpu/pools.h"
#include "gpu/vulkan/command_buffer.h"

// About 0.6 ms at 20 GB/s.
static const VkDeviceSize slice_bytes = 12U << 20U;

// An array of the store, which has `rows` items of `size` bytes for each slot.
typedef struct StagedArray {
  uint32_t binding;
  uint32_t size;
  uint32_t rows;
  size_t member; // Its offset in a SlotState.
} StagedArray;

// The vehicles come before the contacts, since a vehicle says how many of its contacts are in use.
static const StagedArray arrays[] = {
    {BINDING_BODY_HEADERS, sizeof(BodyHeader), 1, offsetof(SlotState, header)},
    {BINDING_BODIES, sizeof(BodyState), 1, offsetof(SlotState, body)},
    {BINDING_BODY_PROPERTIES, sizeof(BodyProperties), 1, offsetof(SlotState, properties)},
    {BINDING_CONTROLS, sizeof(PackedControls), 1, offsetof(SlotState, controls)},
    {BINDING_VEHICLES, sizeof(Vehicle), 1, offsetof(SlotState, vehicle)},
    {BINDING_TICK_STATES, sizeof(BodyTickState), 1, offsetof(SlotState, tick_state)},
    {BINDING_EXTRAS, sizeof(BodyExtras), 1, offsetof(SlotState, extras)},
    {BINDING_FIELD_SAMPLES, sizeof(FieldSamples), 1, offsetof(SlotState, field_samples)},
    {BINDING_WHEELS, sizeof(Wheel), MAX_WHEELS, offsetof(SlotState, wheels)},
    {BINDING_CONTACTS, sizeof(CachedContact), MAX_CONTACTS, offsetof(SlotState, contacts)},
    {BINDING_JOINTS, sizeof(Joint), 1, 0},
    {BINDING_CACHE_LIST, sizeof(CacheEntry), 1, 0},
};

enum {
  ARRAY_COUNT = COUNT_OF(arrays),
  JOINT_ARRAY = ARRAY_COUNT - 2,
  CACHE_ARRAY = ARRAY_COUNT - 1
};
enum { MAX_ROWS = MAX_CONTACTS };
_Static_assert(MAX_WHEELS <= MAX_ROWS, "no part has more rows");

// Both sides are laid out as the store is.
struct CheckpointStaging {
  Gpu *gpu;
  const Device *device;
  const Store *store;
  CommandBuffer commands;
  uint32_t slot_count;
  Buffer on_device[ARRAY_COUNT];
  Buffer on_host[ARRAY_COUNT];

  Bytes restored; // Entries of the contact cache that wait to be restored.
  bool is_cache_sorted;

  CheckpointExtent extent; // Of the capture, or of what is being restored.
  uint32_t cache_count;
  uint32_t next_array; // The array and row to fetch next.
  uint32_t next_row;
  VkDeviceSize row_done; // The bytes of that row that have been fetched.
};

static bool allocate_array(CheckpointStaging *staging, size_t array, VkDeviceSize size,
                           Status *status) {
  Buffer *on_device = &staging->on_device[array];
  gpu_count_bytes(staging->gpu, -(int64_t)on_device->allocated);
  buffer_deinit(on_device, staging->device);
  buffer_deinit(&staging->on_host[array], staging->device);
  bool ok = buffer_init(on_device, staging->device, size, MEMORY_DEVICE, status) &&
            buffer_init(&staging->on_host[array], staging->device, size, MEMORY_HOST_UNINITIALIZED,
                        status);
  gpu_count_bytes(staging->gpu, (int64_t)on_device->allocated);
  on_device->size = ok ? size : 0;
  return ok || status_fail(status, status->code, "",
                           "%s; checkpoints need a copy of the bodies, so lower --max-bodies",
                           status->message);
}

CheckpointStaging *checkpoint_staging_create(Gpu *gpu, Status *status) {
  CheckpointStaging *staging = memory_zeroed(1, sizeof *staging);
  const Device *device = staging->device = gpu_device(gpu);
  staging->gpu = gpu;
  staging->store = gpu_store(gpu);
  staging->slot_count = gpu_config(gpu)->pages * PAGE_SLOTS;
  bool ok = command_buffer_init(&staging->commands, device->handle, device->queue, status);
  for (size_t i = 0; ok && i < CACHE_ARRAY; i++) {
    ok = allocate_array(staging, i, staging->store->buffers[arrays[i].binding].size, status);
  }
  if (!ok ||
      !allocate_array(staging, CACHE_ARRAY, staging->slot_count * sizeof(CacheEntry), status)) {
    checkpoint_staging_destroy(staging);
    return NULL;
  }
  return staging;
}

bool checkpoint_staging_reserve(CheckpointStaging *staging, Status *status) {
  VkDeviceSize size = gpu_pools(staging->gpu)->cache_entries * sizeof(CacheEntry);
  return pools_reserve_cache_list(staging->gpu, status) &&
         (size <= staging->on_device[CACHE_ARRAY].size ||
          allocate_array(staging, CACHE_ARRAY, size + size / 2, status));
}

void checkpoint_staging_destroy(CheckpointStaging *staging) {
  if (staging != NULL) {
    command_buffer_deinit(&staging->commands);
    bytes_free(&staging->restored);
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
      buffer_deinit(&staging->on_device[i], staging->device);
      buffer_deinit(&staging->on_host[i], staging->device);
    }
  }
  free(staging);
}

static VkDeviceSize row_start(const CheckpointStaging *staging, size_t array, uint32_t row) {
  return (VkDeviceSize)row * staging->slot_count * arrays[array].size;
}

static VkDeviceSize row_size(const CheckpointStaging *staging, size_t array) {
  uint32_t count = array == JOINT_ARRAY ? staging->extent.joints : staging->extent.slots;
  return (VkDeviceSize)(array == CACHE_ARRAY ? staging->cache_count : count) * arrays[array].size;
}

static bool begin(CheckpointStaging *staging, Status *status) {
  if (!command_buffer_begin(&staging->commands, status)) {
    return false;
  }
  command_buffer_barrier(&staging->commands, 0);
  return true;
}

static void copy_rows(const CheckpointStaging *staging, size_t array, const Buffer *from,
                      const Buffer *to) {
  VkBufferCopy regions[MAX_ROWS];
  for (uint32_t row = 0; row < arrays[array].rows; row++) {
    VkDeviceSize start = row_start(staging, array, row);
    regions[row] = (VkBufferCopy){start, start, row_size(staging, array)};
  }
  if (row_size(staging, array) > 0) {
    vkCmdCopyBuffer(staging->commands.handle, from->handle, to->handle, arrays[array].rows,
                    regions);
  }
}

bool checkpoint_staging_capture(CheckpointStaging *staging, CheckpointExtent extent,
                                Status *status) {
  staging->extent = extent;
  staging->is_cache_sorted = false;
  staging->next_array = staging->next_row = 0;
  staging->row_done = 0;
  if (!pools_export_cache(staging->gpu, &staging->cache_count, status) || !begin(staging, status)) {
    return false;
  }
  for (size_t i = 0; i < ARRAY_COUNT; i++) {
    copy_rows(staging, i, &staging->store->buffers[arrays[i].binding], &staging->on_device[i]);
  }
  return command_buffer_finish(&staging->commands, status);
}

// Records the copy of the next piece, and returns its size, which is at most `room`.
static VkDeviceSize fetch_piece(CheckpointStaging *staging, VkDeviceSize room) {
  size_t array = staging->next_array;
  VkDeviceSize left = row_size(staging, array) - staging->row_done;
  VkDeviceSize start = row_start(staging, array, staging->next_row) + staging->row_done;
  VkBufferCopy region = {start, start, left < room ? left : room};
  if (region.size > 0) {
    vkCmdCopyBuffer(staging->commands.handle, staging->on_device[array].handle,
                    staging->on_host[array].handle, 1, &region);
  }
  staging->row_done = region.size < left ? staging->row_done + region.size : 0;
  if (region.size == left && ++staging->next_row == arrays[array].rows) {
    staging->next_row = 0;
    staging->next_array++;
  }
  return region.size;
}

bool checkpoint_staging_fetch(CheckpointStaging *staging, bool *is_complete, Status *status) {
  if (!begin(staging, status)) {
    return false;
  }
  for (VkDeviceSize room = slice_bytes; room > 0 && staging->next_array < ARRAY_COUNT;) {
    room -= fetch_piece(staging, room);
  }
  *is_complete = staging->next_array == ARRAY_COUNT;
  return command_buffer_finish(&staging->commands, status);
}

void checkpoint_staging_clear(CheckpointStaging *staging) {
  memset(staging->on_host[0].mapped, 0, staging->on_host[0].size);
  bytes_free(&staging->restored);
}

bool checkpoint_staging_restore(CheckpointStaging *staging, CheckpointExtent extent,
                                Status *status) {
  staging->extent = extent;
  if (!begin(staging, status)) {
    return false;
  }
  for (size_t i = 0; i < CACHE_ARRAY; i++) {
    if (arrays[i].binding != BINDING_CONTROLS) { // The controls come from the host's table.
      copy_rows(staging, i, &staging->on_host[i], &staging->store->buffers[arrays[i].binding]);
    }
  }
  bool ok = command_buffer_finish(&staging->commands, status) &&
            pools_restore_cache(staging->gpu, (const CacheEntry *)staging->restored.data,
                                (uint32_t)(staging->restored.size / sizeof(CacheEntry)), status);
  bytes_free(&staging->restored);
  return ok;
}

static uint32_t rows_in_use(const StagedArray *array, const SlotState *state) {
  return array->binding == BINDING_CONTACTS ? state->vehicle.contact_count : array->rows;
}

static void *host_item(const CheckpointStaging *staging, size_t array, uint32_t row,
                       uint32_t slot) {
  return (uint8_t *)staging->on_host[array].mapped + row_start(staging, array, row) +
         (size_t)slot * arrays[array].size;
}

void checkpoint_staging_read_slot(const CheckpointStaging *staging, uint32_t slot,
                                  SlotState *state) {
  for (size_t i = 0; i < JOINT_ARRAY; i++) {
    uint8_t *to = (uint8_t *)state + arrays[i].member;
    for (uint32_t row = 0; row < rows_in_use(&arrays[i], state); row++) {
      to = mempcpy(to, host_item(staging, i, row, slot), arrays[i].size);
    }
  }
}

void checkpoint_staging_write_slot(CheckpointStaging *staging, uint32_t slot,
                                   const SlotState *state) {
  for (size_t i = 0; i < JOINT_ARRAY; i++) {
    const uint8_t *from = (const uint8_t *)state + arrays[i].member;
    for (uint32_t row = 0; row < rows_in_use(&arrays[i], state); row++, from += arrays[i].size) {
      memcpy(host_item(staging, i, row, slot), from, arrays[i].size);
    }
  }
}

Joint *checkpoint_staging_joint(const CheckpointStaging *staging, uint32_t index) {
  return host_item(staging, JOINT_ARRAY, 0, index);
}

static int compare_keys(const void *left, const void *right) {
  uint64_t one = ((const CacheEntry *)left)->key;
  uint64_t other = ((const CacheEntry *)right)->key;
  return (one > other) - (one < other);
}

// The first entry that belongs to this slot or to a later one.
static uint32_t find_cached(const CheckpointStaging *staging, uint32_t slot) {
  const CacheEntry *entries = staging->on_host[CACHE_ARRAY].mapped;
  uint32_t low = 0;
  for (uint32_t high = staging->cache_count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    bool is_before = cache_key_slot(entries[middle].key) < slot;
    low = is_before ? middle + 1 : low;
    high = is_before ? high : middle;
  }
  return low;
}

const CacheEntry *checkpoint_staging_read_cache(CheckpointStaging *staging, uint32_t slot,
                                                uint32_t *count) {
  CacheEntry *entries = staging->on_host[CACHE_ARRAY].mapped;
  if (!staging->is_cache_sorted) {
    qsort(entries, staging->cache_count, sizeof *entries, compare_keys);
    staging->is_cache_sorted = true;
  }
  uint32_t first = find_cached(staging, slot);
  *count = find_cached(staging, slot + 1) - first;
  return entries + first;
}

void checkpoint_staging_write_cache(CheckpointStaging *staging, const CacheEntry *entry) {
  bytes_append(&staging->restored, entry, sizeof *entry);
}
