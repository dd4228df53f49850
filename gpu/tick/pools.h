// The host's side of the pools that shaders/physics/records/pools.h describes, and of the contact
// cache: how large each is, and when it grows. None ever shrinks. Internal to gpu/.
//
// Unless it says otherwise, a function here fails only if the device is lost. Running out of memory
// is not a failure.
#ifndef JOUNCE_GPU_TICK_POOLS_H
#define JOUNCE_GPU_TICK_POOLS_H

#include "gpu/tick/encoder.h"

typedef struct Pools {
  Encoder *encoder; // Its store is what grows, and its command buffer does the work.
  Capacities capacities;
  uint64_t configured_limit; // GpuConfig.manifolds
  uint32_t limits[POOL_COUNT];
  uint32_t cache_limit;
  uint32_t cache_entries;            // The entries in the table, valid or stale.
  uint32_t ticks_in_use[POOL_COUNT]; // For how many more ticks each counts as in use.
  char shortage[160];                // Why a pool last could not grow.
} Pools;

// Sets the limits, and the capacities to start with.
void pools_init(Pools *pools, Encoder *encoder, const Device *device, const GpuConfig *config);

// See gpu_reserve. It fails for lack of memory too.
bool pools_reserve(Pools *pools, Capacity capacity, uint32_t entries, Status *status);
// Tells the encoder the capacities, and how much of each pool a tick may use. Returns whether any
// pool has more than before.
bool pools_set_parameters(Pools *pools);

// Notes what a tick has requested, whether or not it overflowed.
void pools_note_use(Pools *pools, const ListHeader *requested);

// Makes sure that the cache and the reports have room for a tick whose pools do not overflow.
bool pools_prepare(Pools *pools, const GpuWork *work, Status *status);
// Grows the pools towards what a tick has requested, unless that is past a limit.
bool pools_grow(Pools *pools, const ListHeader *requested, Status *status);

// Makes room for the cache's entries in BUFFER_CACHE_LIST. It fails for lack of memory alone.
bool pools_reserve_cache_list(Pools *pools, Status *status);
// Lists the valid entries in BUFFER_CACHE_LIST. Call pools_reserve_cache_list first.
bool pools_export_cache(Pools *pools, uint32_t *count, Status *status);
// Replaces the cache by entries from a checkpoint, whose bodies must be in the store. It also fails
// if they do not fit.
bool pools_restore_cache(Pools *pools, const CacheEntry *entries, uint32_t count, Status *status);

#endif
