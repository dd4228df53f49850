// Every buffer. Those that hold the pools and the contact cache grow, and the others have a
// capacity that is fixed at the start.
#ifndef JOUNCE_GPU_STORE_H
#define JOUNCE_GPU_STORE_H

#include "gpu/buffer.h"
#include "shaders/bindings.h"
#include "shaders/counters.h"

// The buffers that shaders see come first, at their binding numbers.
enum {
  BUFFER_TABLES = BINDING_COUNT, // the host's side of each GpuTable
  BUFFER_RING = BUFFER_TABLES + GPU_TABLE_COUNT,
  BUFFER_STAGING = BUFFER_RING + GPU_RING_SLOTS,
  BUFFER_HOST_COUNTERS,
  BUFFER_HOST_ORDERS,
  BUFFER_HOST_QUERIES,
  BUFFER_HOST_INSPECTIONS,
  BUFFER_COUNT
};

// A table that the host writes and the device keeps a copy of.
typedef struct Mirror {
  uint32_t binding;
  uint32_t entry_size;
  uint32_t first_stale; // the entries to upload; none if first_stale >= end_stale
  uint32_t end_stale;
  uint64_t offset; // of the table in the device's buffer
  uint64_t count;  // 0 if it has that to itself
} Mirror;

// What the buffers that grow must hold.
typedef struct Capacities {
  uint32_t pools[POOL_COUNT];
  uint32_t cache;      // entries of its table,
  uint32_t cache_list; // and of the list that it is rebuilt from
  bool reports_contacts;
} Capacities;

typedef struct Store {
  Buffer buffers[BUFFER_COUNT];
  Mirror mirrors[GPU_TABLE_COUNT];
  GpuTables tables;
} Store;

// For the rest of gpu/.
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
// Replaces each buffer that is too small by one with no content. It leaves the old ones in
// `replaced`, by binding, for the caller to free once nothing is bound to them, after a failure
// too.
bool store_grow(Store *store, const Device *device, const GpuConfig *config,
                const Capacities *capacities, Buffer *replaced, Status *status);
void store_deinit(Store *store, const Device *device);

// As the last submission left them.
static inline const Counters *store_counters(const Store *store) {
  return store->buffers[BUFFER_HOST_COUNTERS].mapped;
}

#endif
