#include "gpu/vault.h"

#include <stddef.h>
#include <stdlib.h>

#include "base/memory.h"
#include "gpu/channel.h"
#include "gpu/pools.h"

// About 0.6 ms at 20 GB/s.
static const VkDeviceSize slice_bytes = 12U << 20U;

// An array of the store, which has `rows` items of `size` bytes for each slot.
typedef struct Part {
  uint32_t binding;
  uint32_t size;
  uint32_t rows;
  size_t member; // of a SlotState
} Part;

// Those whose rows are counted come after the ones that count them.
static const Part parts[] = {
    {BINDING_TAGS, sizeof(Tag), 1, offsetof(SlotState, tag)},
    {BINDING_BODIES, sizeof(Body), 1, offsetof(SlotState, body)},
    {BINDING_SOLIDS, sizeof(Solid), 1, offsetof(SlotState, solid)},
    {BINDING_CONTROLS, sizeof(PackedControls), 1, offsetof(SlotState, controls)},
    {BINDING_VEHICLES, sizeof(Vehicle), 1, offsetof(SlotState, vehicle)},
    {BINDING_STANDINGS, sizeof(Standing), 1, offsetof(SlotState, standing)},
    {BINDING_EXTRAS, sizeof(Extra), 1, offsetof(SlotState, extra)},
    {BINDING_SENSES, sizeof(Senses), 1, offsetof(SlotState, senses)},
    {BINDING_WHEELS, sizeof(Wheel), MAX_WHEELS, offsetof(SlotState, wheels)},
    {BINDING_CONTACTS, sizeof(CachedContact), MAX_CONTACTS, offsetof(SlotState, contacts)},
    {BINDING_JOINTS, sizeof(Joint), 1, 0},
    {BINDING_CACHE_LIST, sizeof(CacheEntry), 1, 0},
};

enum { PART_COUNT = COUNT_OF(parts), JOINT_PART = PART_COUNT - 2, CACHE_PART = PART_COUNT - 1 };
enum { MOST_ROWS = MAX_CONTACTS };
_Static_assert(MAX_WHEELS <= MOST_ROWS, "no part has more rows");

// Both sides are laid out as the store is.
struct Vault {
  Gpu *gpu;
  const Device *device;
  const Store *store;
  Channel channel;
  uint32_t slot_count;
  Buffer on_device[PART_COUNT];
  Buffer on_host[PART_COUNT];

  Bytes restored; // entries of the cache, on their way to the device
  bool is_cache_sorted;

  VaultExtent extent; // of what was taken or is being put back
  uint32_t cache_count;
  uint32_t next_part; // to fetch,
  uint32_t next_row;
  VkDeviceSize row_done; // and the bytes of that row that have been
};

static bool allocate_part(Vault *vault, size_t part, VkDeviceSize size, Status *status) {
  Buffer *on_device = &vault->on_device[part];
  gpu_count_bytes(vault->gpu, -(int64_t)on_device->allocated);
  buffer_deinit(on_device, vault->device);
  buffer_deinit(&vault->on_host[part], vault->device);
  bool ok = buffer_init(on_device, vault->device, size, RESIDENCE_DEVICE, status) &&
            buffer_init(&vault->on_host[part], vault->device, size, RESIDENCE_UNSET_HOST, status);
  gpu_count_bytes(vault->gpu, (int64_t)on_device->allocated);
  on_device->size = ok ? size : 0;
  return ok || status_fail(status, status->code, "",
                           "%s; checkpoints need a copy of the bodies, so lower --max-bodies",
                           status->message);
}

Vault *vault_create(Gpu *gpu, Status *status) {
  Vault *vault = memory_zeroed(1, sizeof *vault);
  const Device *device = vault->device = gpu_device(gpu);
  vault->gpu = gpu;
  vault->store = gpu_store(gpu);
  vault->slot_count = gpu_config(gpu)->pages * PAGE_SLOTS;
  bool ok = channel_init(&vault->channel, device->handle, device->queue, status);
  for (size_t i = 0; ok && i < CACHE_PART; i++) {
    ok = allocate_part(vault, i, vault->store->buffers[parts[i].binding].size, status);
  }
  if (!ok || !allocate_part(vault, CACHE_PART, vault->slot_count * sizeof(CacheEntry), status)) {
    vault_destroy(vault);
    return NULL;
  }
  return vault;
}

bool vault_reserve(Vault *vault, Status *status) {
  VkDeviceSize size = gpu_pools(vault->gpu)->cache_entries * sizeof(CacheEntry);
  return pools_reserve_cache_list(vault->gpu, status) &&
         (size <= vault->on_device[CACHE_PART].size ||
          allocate_part(vault, CACHE_PART, size + size / 2, status));
}

void vault_destroy(Vault *vault) {
  if (vault != NULL) {
    channel_deinit(&vault->channel);
    bytes_free(&vault->restored);
    for (size_t i = 0; i < PART_COUNT; i++) {
      buffer_deinit(&vault->on_device[i], vault->device);
      buffer_deinit(&vault->on_host[i], vault->device);
    }
  }
  free(vault);
}

static VkDeviceSize row_start(const Vault *vault, size_t part, uint32_t row) {
  return (VkDeviceSize)row * vault->slot_count * parts[part].size;
}

static VkDeviceSize row_size(const Vault *vault, size_t part) {
  uint32_t count = part == JOINT_PART ? vault->extent.joints : vault->extent.slots;
  return (VkDeviceSize)(part == CACHE_PART ? vault->cache_count : count) * parts[part].size;
}

static bool begin(Vault *vault, Status *status) {
  if (!channel_begin(&vault->channel, status)) {
    return false;
  }
  channel_barrier(&vault->channel, 0);
  return true;
}

static void copy_rows(const Vault *vault, size_t part, const Buffer *from, const Buffer *to) {
  VkBufferCopy regions[MOST_ROWS];
  for (uint32_t row = 0; row < parts[part].rows; row++) {
    VkDeviceSize start = row_start(vault, part, row);
    regions[row] = (VkBufferCopy){start, start, row_size(vault, part)};
  }
  if (row_size(vault, part) > 0) {
    vkCmdCopyBuffer(vault->channel.commands, from->handle, to->handle, parts[part].rows, regions);
  }
}

bool vault_take(Vault *vault, VaultExtent extent, Status *status) {
  vault->extent = extent;
  vault->is_cache_sorted = false;
  vault->next_part = vault->next_row = 0;
  vault->row_done = 0;
  if (!pools_export_cache(vault->gpu, &vault->cache_count, status) || !begin(vault, status)) {
    return false;
  }
  for (size_t i = 0; i < PART_COUNT; i++) {
    copy_rows(vault, i, &vault->store->buffers[parts[i].binding], &vault->on_device[i]);
  }
  return channel_finish(&vault->channel, status);
}

// Returns how many bytes it has asked for, which is at most `room`.
static VkDeviceSize fetch_piece(Vault *vault, VkDeviceSize room) {
  size_t part = vault->next_part;
  VkDeviceSize left = row_size(vault, part) - vault->row_done;
  VkDeviceSize start = row_start(vault, part, vault->next_row) + vault->row_done;
  VkBufferCopy region = {start, start, left < room ? left : room};
  if (region.size > 0) {
    vkCmdCopyBuffer(vault->channel.commands, vault->on_device[part].handle,
                    vault->on_host[part].handle, 1, &region);
  }
  vault->row_done = region.size < left ? vault->row_done + region.size : 0;
  if (region.size == left && ++vault->next_row == parts[part].rows) {
    vault->next_row = 0;
    vault->next_part++;
  }
  return region.size;
}

bool vault_fetch(Vault *vault, bool *is_whole, Status *status) {
  if (!begin(vault, status)) {
    return false;
  }
  for (VkDeviceSize room = slice_bytes; room > 0 && vault->next_part < PART_COUNT;) {
    room -= fetch_piece(vault, room);
  }
  *is_whole = vault->next_part == PART_COUNT;
  return channel_finish(&vault->channel, status);
}

void vault_clear(Vault *vault) {
  memset(vault->on_host[0].mapped, 0, vault->on_host[0].size);
  bytes_free(&vault->restored);
}

bool vault_put_back(Vault *vault, VaultExtent extent, Status *status) {
  vault->extent = extent;
  if (!begin(vault, status)) {
    return false;
  }
  for (size_t i = 0; i < CACHE_PART; i++) {
    if (parts[i].binding != BINDING_CONTROLS) { // those come from the host's table
      copy_rows(vault, i, &vault->on_host[i], &vault->store->buffers[parts[i].binding]);
    }
  }
  bool ok = channel_finish(&vault->channel, status) &&
            pools_restore_cache(vault->gpu, (const CacheEntry *)vault->restored.data,
                                (uint32_t)(vault->restored.size / sizeof(CacheEntry)), status);
  bytes_free(&vault->restored);
  return ok;
}

static uint32_t rows_in_use(const Part *part, const SlotState *state) {
  return part->binding == BINDING_CONTACTS ? state->vehicle.contact_count : part->rows;
}

static void *item(const Vault *vault, size_t part, uint32_t row, uint32_t slot) {
  return (uint8_t *)vault->on_host[part].mapped + row_start(vault, part, row) +
         (size_t)slot * parts[part].size;
}

void vault_read_slot(const Vault *vault, uint32_t slot, SlotState *state) {
  for (size_t i = 0; i < JOINT_PART; i++) {
    uint8_t *to = (uint8_t *)state + parts[i].member;
    for (uint32_t row = 0; row < rows_in_use(&parts[i], state); row++) {
      to = mempcpy(to, item(vault, i, row, slot), parts[i].size);
    }
  }
}

void vault_write_slot(Vault *vault, uint32_t slot, const SlotState *state) {
  for (size_t i = 0; i < JOINT_PART; i++) {
    const uint8_t *from = (const uint8_t *)state + parts[i].member;
    for (uint32_t row = 0; row < rows_in_use(&parts[i], state); row++, from += parts[i].size) {
      memcpy(item(vault, i, row, slot), from, parts[i].size);
    }
  }
}

Joint *vault_joint(const Vault *vault, uint32_t place) { return item(vault, JOINT_PART, 0, place); }

static int compare_keys(const void *left, const void *right) {
  uint64_t one = ((const CacheEntry *)left)->key;
  uint64_t other = ((const CacheEntry *)right)->key;
  return (one > other) - (one < other);
}

// The first entry that belongs to this slot or to a later one.
static uint32_t find_cached(const Vault *vault, uint32_t slot) {
  const CacheEntry *entries = vault->on_host[CACHE_PART].mapped;
  uint32_t low = 0;
  for (uint32_t high = vault->cache_count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    bool is_before = cache_key_slot(entries[middle].key) < slot;
    low = is_before ? middle + 1 : low;
    high = is_before ? high : middle;
  }
  return low;
}

const CacheEntry *vault_read_cache(Vault *vault, uint32_t slot, uint32_t *count) {
  CacheEntry *entries = vault->on_host[CACHE_PART].mapped;
  if (!vault->is_cache_sorted) {
    qsort(entries, vault->cache_count, sizeof *entries, compare_keys);
    vault->is_cache_sorted = true;
  }
  uint32_t first = find_cached(vault, slot);
  *count = find_cached(vault, slot + 1) - first;
  return entries + first;
}

void vault_write_cache(Vault *vault, const CacheEntry *entry) {
  bytes_append(&vault->restored, entry, sizeof *entry);
}
