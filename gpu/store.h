// Every buffer that the kernels of a tick, a query or a relocation use, as
// shaders/physics/records/buffers.h declares them, and the ring that packed bodies are read from.
#ifndef JOUNCE_GPU_STORE_H
#define JOUNCE_GPU_STORE_H

#include "gpu/config.h"
#include "gpu/tables.h"
#include "gpu/vulkan/buffer_table.h"
#include "gpu/work.h"

// A TABLE, which the host writes and the device keeps a copy of.
typedef struct TableMirror {
  BufferId buffer;
  uint32_t record_bytes;
  uint32_t first_dirty; // The records to upload. There are none if first_dirty >= end_dirty.
  uint32_t end_dirty;
} TableMirror;

// What the buffers must hold.
typedef struct Capacities {
  uint32_t entries[CAPACITY_FIRST_POOL];
  uint32_t pools[POOL_COUNT];
  bool reports_contacts;
} Capacities;

typedef struct Store {
  BufferTable table;
  Buffer ring[GPU_RING_SLOTS];
  TableMirror mirrors[GPU_TABLE_COUNT];
  GpuTables tables;
} Store;

// The entries of the broad phase's table: a power of two, and at least twice the slots.
uint32_t store_cell_count(uint32_t pages);

// The capacities that follow from the configuration, with empty pools.
Capacities store_initial_capacities(const Device *device, const GpuConfig *config);

// Call store_deinit after a failure too.
bool store_init(Store *store, const Device *device, const Capacities *capacities, Status *status);
// As buffer_table_grow.
bool store_grow(Store *store, const Capacities *capacities, CommandBuffer *commands,
                Status *status);
void store_deinit(Store *store, const Device *device);

static inline const Buffer *store_buffer(const Store *store, BufferId buffer) {
  return &store->table.buffers[buffer].buffer;
}

// As buffer_table_host.
static inline void *store_host(const Store *store, BufferId buffer) {
  return buffer_table_host(&store->table, buffer);
}

// The counters as the last submission left them.
static inline const Counters *store_counters(const Store *store) {
  return store_host(store, BUFFER_COUNTERS);
}

#endif
