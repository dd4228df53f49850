#include "gpu/checkpoint_staging.h"

#include <stddef.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "gpu/context.h"

// About 0.6 ms at 20 GB/s.
static const VkDeviceSize slice_bytes = 12U << 20U;

// clang-format off
#define IS_SAVED_SCRATCH false
#define IS_SAVED_REBUILT false
#define IS_SAVED_LASTING false
#define IS_SAVED_SAVED true
#define IS_SAVED_SLOT_STATE(member) true
#define ROW_IS_SAVED(row, Record, declarator, count, lifetime, residence, host_name, access) \
  IS_SAVED_##lifetime,
#define ROW_SLOT_PART(row, Record, declarator, count, lifetime, residence, host_name, access) \
  IF_SLOT_STATE_##lifetime({BUFFER_##row, offsetof(SlotState, MEMBER_OF_##lifetime)},)
// clang-format on

static const bool is_saved[BUFFER_COUNT] = {EACH_BUFFER(ROW_IS_SAVED, ROW_IGNORED)};

typedef struct SlotPart {
  BufferId buffer;
  size_t member; // Its offset in a SlotState.
} SlotPart;

static const SlotPart slot_parts[] = {EACH_BUFFER(ROW_SLOT_PART, ROW_IGNORED)};

_Static_assert(BUFFER_BODY_HEADERS == 0 && BUFFER_BODY_PROPERTIES < BUFFER_WHEELS,
               "a slot says which pool it is in, and where");

// The two copies of one array. In both, a row has room for `capacity` entries.
typedef struct StagedArray {
  ArrayDef def; // It has no rows if the buffer is not saved.
  uint64_t capacity;
  uint64_t count; // The entries of the capture, or of what is being restored.
  Buffer on_device;
  Buffer on_host;
} StagedArray;

// The arrays are by BufferId, and the list of the cache's entries follows them.
enum { CACHE_ARRAY = BUFFER_COUNT, ARRAY_COUNT };

struct CheckpointStaging {
  Gpu *gpu;
  CommandBuffer commands;
  StagedArray arrays[ARRAY_COUNT];

  Bytes restored; // Entries of the contact cache that wait to be restored.
  bool is_cache_sorted;

  uint32_t next_array; // The array and row to fetch next.
  uint32_t next_row;
  VkDeviceSize row_done; // The bytes of that row that have been fetched.
};

static void free_array(Gpu *gpu, StagedArray *array) {
  gpu->staging_bytes -= array->on_device.allocated;
  buffer_deinit(&array->on_device, &gpu->device);
  buffer_deinit(&array->on_host, &gpu->device);
  array->capacity = 0;
}

static VkDeviceSize row_start(const StagedArray *array, uint32_t row) {
  return row * array->capacity * array->def.entry_bytes;
}

// Changes nothing if it fails. With `keeps_content`, the host's side keeps its entries.
static bool grow_array(Gpu *gpu, StagedArray *array, uint64_t capacity, bool keeps_content,
                       Status *status) {
  StagedArray grown = {array->def, .capacity = capacity};
  VkDeviceSize size = row_start(&grown, grown.def.rows);
  bool ok = buffer_init(&grown.on_device, &gpu->device, size, MEMORY_DEVICE, status) &&
            buffer_init(&grown.on_host, &gpu->device, size, MEMORY_HOST_UNINITIALIZED, status);
  gpu->staging_bytes += grown.on_device.allocated;
  if (!ok) {
    free_array(gpu, &grown);
    return status_fail(status, status->code, "",
                       "%s; checkpoints need a copy of the bodies, so lower --max-bodies",
                       status->message);
  }
  for (uint32_t row = 0; keeps_content && array->capacity > 0 && row < grown.def.rows; row++) {
    memcpy((uint8_t *)grown.on_host.mapped + row_start(&grown, row),
           (const uint8_t *)array->on_host.mapped + row_start(array, row), row_start(array, 1));
  }
  free_array(gpu, array);
  *array = grown;
  return true;
}

static bool fit_saved_arrays(CheckpointStaging *staging, Status *status) {
  const BufferTable *table = &staging->gpu->store.table;
  bool ok = true;
  for (BufferId buffer = 0; ok && buffer < BUFFER_COUNT; buffer++) {
    StagedArray *array = &staging->arrays[buffer];
    uint64_t capacity = is_saved[buffer] ? table->capacities[array->def.capacity] : 0;
    ok = capacity <= array->capacity || grow_array(staging->gpu, array, capacity, true, status);
  }
  return ok;
}

CheckpointStaging *checkpoint_staging_create(Gpu *gpu, Status *status) {
  CheckpointStaging *staging = memory_zeroed(1, sizeof *staging);
  const BufferTable *table = &gpu->store.table;
  staging->gpu = gpu;
  for (BufferId buffer = 0; buffer < BUFFER_COUNT; buffer++) {
    if (is_saved[buffer]) {
      staging->arrays[buffer].def = table->def.arrays[buffer];
    }
  }
  StagedArray *cache = &staging->arrays[CACHE_ARRAY];
  cache->def =
      (ArrayDef){BUFFER_CACHE_LIST, CAPACITY_CACHE_LIST, 1, .entry_bytes = sizeof(CacheEntry)};
  if (!command_buffer_init(&staging->commands, gpu->device.handle, gpu->device.queue, status) ||
      !fit_saved_arrays(staging, status) ||
      !grow_array(gpu, cache, table->capacities[CAPACITY_SLOTS], false, status)) {
    checkpoint_staging_destroy(staging);
    return NULL;
  }
  context_count_bytes(gpu);
  return staging;
}

bool checkpoint_staging_reserve(CheckpointStaging *staging, Status *status) {
  Gpu *gpu = staging->gpu;
  StagedArray *cache = &staging->arrays[CACHE_ARRAY];
  uint64_t entries = gpu->pools.cache_entries;
  bool ok =
      pools_reserve_cache_list(&gpu->pools, status) && fit_saved_arrays(staging, status) &&
      (entries <= cache->capacity || grow_array(gpu, cache, entries + entries / 2, false, status));
  context_count_bytes(gpu);
  return ok;
}

void checkpoint_staging_destroy(CheckpointStaging *staging) {
  if (staging != NULL) {
    command_buffer_deinit(&staging->commands);
    bytes_free(&staging->restored);
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
      free_array(staging->gpu, &staging->arrays[i]);
    }
    context_count_bytes(staging->gpu);
  }
  free(staging);
}

static VkDeviceSize row_size(const StagedArray *array) {
  return array->count * array->def.entry_bytes;
}

static void set_counts(CheckpointStaging *staging, CheckpointExtent extent) {
  for (StagedArray *array = staging->arrays; array < &staging->arrays[CACHE_ARRAY]; array++) {
    array->count = array->def.capacity == CAPACITY_JOINTS ? extent.joints : array->capacity;
    array->count = array->def.capacity == CAPACITY_SLOTS ? extent.slots : array->count;
  }
}

static bool begin(CheckpointStaging *staging, Status *status) {
  if (!command_buffer_begin(&staging->commands, status)) {
    return false;
  }
  command_buffer_barrier(&staging->commands, 0);
  return true;
}

// Records a copy from the store to the device's side, or from the host's side to the store.
static void copy_rows(const CheckpointStaging *staging, const StagedArray *array, bool restores) {
  const Store *store = &staging->gpu->store;
  const Buffer *stored = store_buffer(store, array->def.buffer);
  for (uint32_t row = 0; row < array->def.rows; row++) {
    VkDeviceSize in_store = row * buffer_table_row_bytes(&store->table, array->def.buffer);
    if (restores) {
      command_buffer_copy(&staging->commands, &array->on_host, stored,
                          (VkBufferCopy){row_start(array, row), in_store, row_size(array)});
    } else {
      command_buffer_copy(&staging->commands, stored, &array->on_device,
                          (VkBufferCopy){in_store, row_start(array, row), row_size(array)});
    }
  }
}

bool checkpoint_staging_capture(CheckpointStaging *staging, CheckpointExtent extent,
                                Status *status) {
  staging->is_cache_sorted = false;
  staging->next_array = staging->next_row = 0;
  staging->row_done = 0;
  uint32_t cache_count = 0;
  if (!pools_export_cache(&staging->gpu->pools, &cache_count, status) || !begin(staging, status)) {
    return false;
  }
  set_counts(staging, extent);
  staging->arrays[CACHE_ARRAY].count = cache_count;
  for (size_t i = 0; i < ARRAY_COUNT; i++) {
    copy_rows(staging, &staging->arrays[i], false);
  }
  return command_buffer_finish(&staging->commands, status);
}

// Records the copy of the next piece, and returns its size, which is at most `room`.
static VkDeviceSize fetch_piece(CheckpointStaging *staging, VkDeviceSize room) {
  const StagedArray *array = &staging->arrays[staging->next_array];
  VkDeviceSize left = row_size(array) - staging->row_done;
  VkDeviceSize start = row_start(array, staging->next_row) + staging->row_done;
  VkBufferCopy region = {start, start, left < room ? left : room};
  command_buffer_copy(&staging->commands, &array->on_device, &array->on_host, region);
  staging->row_done = region.size < left ? staging->row_done + region.size : 0;
  if (region.size == left && ++staging->next_row >= array->def.rows) {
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
  const Buffer *headers = &staging->arrays[BUFFER_BODY_HEADERS].on_host;
  memset(headers->mapped, 0, headers->size);
  bytes_free(&staging->restored);
}

bool checkpoint_staging_restore(CheckpointStaging *staging, CheckpointExtent extent,
                                Status *status) {
  if (!begin(staging, status)) {
    return false;
  }
  set_counts(staging, extent);
  for (size_t i = 0; i < CACHE_ARRAY; i++) {
    if (!staging->arrays[i].def.has_mirror) {
      copy_rows(staging, &staging->arrays[i], true);
    }
  }
  bool ok = command_buffer_finish(&staging->commands, status) &&
            pools_restore_cache(&staging->gpu->pools, (const CacheEntry *)staging->restored.data,
                                (uint32_t)(staging->restored.size / sizeof(CacheEntry)), status);
  bytes_free(&staging->restored);
  context_count_bytes(staging->gpu);
  return ok;
}

void *checkpoint_staging_entry(const CheckpointStaging *staging, BufferId buffer, uint32_t row,
                               uint32_t index) {
  const StagedArray *array = &staging->arrays[buffer];
  return (uint8_t *)array->on_host.mapped + row_start(array, row) +
         (size_t)index * array->def.entry_bytes;
}

// Finds the slot's entry in an array. An empty slot is in no pool, and a vehicle is in one.
static bool find_entry(const ArrayDef *def, uint32_t slot, const SlotState *state,
                       uint32_t *entry) {
  if (def->capacity == CAPACITY_SLOTS) {
    *entry = slot;
    return true;
  }
  *entry = ref_entry(state->header.controller_ref, slot);
  return state->header.generation != 0 &&
         def->capacity == controller_capacity(state->properties.controller);
}

void checkpoint_staging_read_slot(const CheckpointStaging *staging, uint32_t slot,
                                  SlotState *state) {
  for (const SlotPart *part = slot_parts; part < slot_parts + COUNT_OF(slot_parts); part++) {
    const ArrayDef *def = &staging->arrays[part->buffer].def;
    uint8_t *to = (uint8_t *)state + part->member;
    uint32_t entry = 0;
    uint32_t rows = find_entry(def, slot, state, &entry) ? def->rows : 0;
    for (uint32_t row = 0; row < rows; row++) {
      to = mempcpy(to, checkpoint_staging_entry(staging, part->buffer, row, entry),
                   def->entry_bytes);
    }
  }
}

void checkpoint_staging_write_slot(CheckpointStaging *staging, uint32_t slot,
                                   const SlotState *state) {
  for (const SlotPart *part = slot_parts; part < slot_parts + COUNT_OF(slot_parts); part++) {
    const ArrayDef *def = &staging->arrays[part->buffer].def;
    const uint8_t *from = (const uint8_t *)state + part->member;
    uint32_t entry = 0;
    uint32_t rows = find_entry(def, slot, state, &entry) ? def->rows : 0;
    for (uint32_t row = 0; row < rows; row++, from += def->entry_bytes) {
      memcpy(checkpoint_staging_entry(staging, part->buffer, row, entry), from, def->entry_bytes);
    }
  }
}

Joint *checkpoint_staging_joint(const CheckpointStaging *staging, uint32_t index) {
  return checkpoint_staging_entry(staging, BUFFER_JOINTS, 0, index);
}

static int compare_keys(const void *left, const void *right) {
  uint64_t one = ((const CacheEntry *)left)->key;
  uint64_t other = ((const CacheEntry *)right)->key;
  return (one > other) - (one < other);
}

// The first entry that belongs to this slot or to a later one.
static uint32_t find_cached(const CheckpointStaging *staging, uint32_t slot) {
  const CacheEntry *entries = staging->arrays[CACHE_ARRAY].on_host.mapped;
  uint32_t low = 0;
  for (uint32_t high = (uint32_t)staging->arrays[CACHE_ARRAY].count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    bool is_before = cache_key_slot(entries[middle].key) < slot;
    low = is_before ? middle + 1 : low;
    high = is_before ? high : middle;
  }
  return low;
}

const CacheEntry *checkpoint_staging_read_cache(CheckpointStaging *staging, uint32_t slot,
                                                uint32_t *count) {
  CacheEntry *entries = staging->arrays[CACHE_ARRAY].on_host.mapped;
  if (!staging->is_cache_sorted) {
    qsort(entries, staging->arrays[CACHE_ARRAY].count, sizeof *entries, compare_keys);
    staging->is_cache_sorted = true;
  }
  uint32_t first = find_cached(staging, slot);
  *count = find_cached(staging, slot + 1) - first;
  return entries + first;
}

void checkpoint_staging_write_cache(CheckpointStaging *staging, const CacheEntry *entry) {
  bytes_append(&staging->restored, entry, sizeof *entry);
}
