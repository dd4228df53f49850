// Every buffer of a tick. Those that hold the pools and the contact cache grow, and the others have
// a capacity that is fixed at the start.
#ifndef JOUNCE_GPU_STORE_H
#define JOUNCE_GPU_STORE_H

#include "gpu/vulkan/buffer.h"
#include "shaders/physics/records/bindings.h"
#include "shaders/physics/records/counters.h"

// The buffers that shaders see come first, at their binding numbers.
enum {
  BUFFER_TABLES = BINDING_COUNT, // The host's side of each GpuTable.
  BUFFER_RING = BUFFER_TABLES + GPU_TABLE_COUNT,
  BUFFER_STAGING = BUFFER_RING + GPU_RING_SLOTS,
  BUFFER_HOST_COUNTERS,
  BUFFER_HOST_COMMAND_QUEUE,
  BUFFER_HOST_QUERIES,
  BUFFER_HOST_READBACKS,
  BUFFER_COUNT
};

// A table that the host writes and the device keeps a copy of.
typedef struct TableMirror {
  uint32_t binding;
  uint32_t entry_size;
  uint32_t first_dirty; // The entries to upload. There are none if first_dirty >= end_dirty.
  uint32_t end_dirty;
  uint64_t offset; // Of the table in the device's buffer, in bytes.
  uint64_t count;  // 0 if the table has that buffer to itself.
} TableMirror;

// What the buffers that grow must hold.
typedef struct Capacities {
  uint32_t pools[POOL_COUNT];
  uint32_t cache;      // The entries of the contact cache's table.
  uint32_t cache_list; // The entries of the list that the cache is rebuilt from.
  bool reports_contacts;
} Capacities;

typedef struct Store {
  Buffer buffers[BUFFER_COUNT];
  TableMirror mirrors[GPU_TABLE_COUNT];
  GpuTables tables;
} Store;

// Internal to gpu/.
const Store *gpu_store(const Gpu *gpu);
// As store_grow, and has the kernels use the new buffers. The device must be idle.
bool gpu_resize_store(Gpu *gpu, const Capacities *capacities, Status *status);
// Adds to GpuInfo.device_bytes.
void gpu_count_bytes(Gpu *gpu, int64_t bytes);

// The entries of the broad phase's table: a power of two, and at least twice the slots.
uint32_t store_cell_count(uint32_t pages);

// Fills the sizes of `info`. Call store_deinit after a failure too.
bool store_init(Store *store, const Device *device, const GpuConfig *config,
                const Capacities *capacities, GpuInfo *info, Status *status);
// Replaces each buffer that is too small by a larger one with no content. It leaves the old ones in
// `replaced`, by binding, after a failure too. The caller frees them once nothing is bound to them.
bool store_grow(Store *store, const Device *device, const GpuConfig *config,
                const Capacities *capacities, Buffer *replaced, Status *status);
void store_deinit(Store *store, const Device *device);

// The counters as the last submission left them.
static inline const Counters *store_counters(const Store *store) {
  return store->buffers[BUFFER_HOST_COUNTERS].mapped;
}

#endif
