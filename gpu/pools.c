#include "gpu/pools.h"

#include <inttypes.h>

#include "gpu/passes.h"

enum { MIN_PAIRS = 4096, INITIAL_PAIRS_PER_SLOT = 2, INITIAL_WORK_WORDS = 1 << 16 };
enum { MAX_WORK_WORDS = 1 << 28, WORK_WORDS_PER_PART = 64 };

static uint32_t at_most(uint64_t count, uint64_t limit) {
  return (uint32_t)(count < limit ? count : limit);
}

// The entries that a table of this size may hold. Past that its probe sequences would grow long.
static uint32_t cache_max_entries(uint32_t size) { return size / 8 * 7; }

// A tick adds at most an entry for each manifold. The rest is room for stale entries, so that
// rebuilds are rare.
static uint64_t cache_size_for(uint64_t valid, uint64_t manifolds) {
  return (2 * valid + manifolds + manifolds / 4) / 7 * 8 + 16;
}

void pools_init(Pools *pools, const Device *device, const GpuConfig *config) {
  uint64_t bindable = device->limits.maxStorageBufferRange;
  uint32_t max_pairs = at_most(config->manifolds, bindable / sizeof(Manifold));
  uint64_t wanted = (uint64_t)INITIAL_PAIRS_PER_SLOT * config->pages * PAGE_SLOTS;
  uint32_t max_words = at_most(MAX_WORK_WORDS, bindable / 2 / sizeof(uint32_t));
  uint32_t pairs = at_most(wanted > MIN_PAIRS ? wanted : MIN_PAIRS, max_pairs);
  *pools = (Pools){.capacities.pools = {[POOL_NEIGHBOURS] = pairs,
                                        [POOL_MANIFOLDS] = pairs,
                                        [POOL_WORK_WORDS] = INITIAL_WORK_WORDS},
                   .limits = {[POOL_NEIGHBOURS] = max_pairs,
                              [POOL_SEARCHES] = max_pairs,
                              [POOL_MANIFOLDS] = max_pairs,
                              [POOL_WORK_WORDS] = max_words,
                              [POOL_PARTS] = at_most(max_words / WORK_WORDS_PER_PART,
                                                     (uint64_t)MAX_GROUPS * LIST_GROUP)},
                   .cache_limit = at_most(INT32_MAX, bindable / sizeof(CacheEntry))};
  pools->capacities.cache = at_most(cache_size_for(pairs / 4, pairs), pools->cache_limit);
}

// Changes nothing if the memory cannot be had.
static bool resize(Gpu *gpu, Capacities capacities, Status *status) {
  if (!gpu_resize_store(gpu, &capacities, status)) {
    return false;
  }
  gpu_pools(gpu)->capacities = capacities;
  return true;
}

bool pools_reserve_cache_list(Gpu *gpu, Status *status) {
  Capacities capacities = gpu_pools(gpu)->capacities;
  capacities.cache_list = gpu_pools(gpu)->cache_entries;
  return resize(gpu, capacities, status);
}

bool pools_export_cache(Gpu *gpu, uint32_t *count, Status *status) {
  Encoder *encoder = gpu_encoder(gpu);
  if (!command_buffer_begin(gpu_command_buffer(gpu), status)) {
    return false;
  }
  passes_record_cache_export(encoder);
  bool ok = command_buffer_finish(gpu_command_buffer(gpu), status);
  *count = store_counters(encoder->store)->cache_entries;
  return ok;
}

// Rebuilds the table from the list, larger if need be. If it cannot be large enough for the pool of
// manifolds as well, ticks use less of that pool.
static bool import_cache(Gpu *gpu, uint32_t count, const Buffer *restored, Status *status) {
  Pools *pools = gpu_pools(gpu);
  Capacities grown = pools->capacities;
  uint32_t *manifolds = &pools->capacities.pools[POOL_MANIFOLDS];
  grown.cache = at_most(cache_size_for(count + count / 4ULL, *manifolds), pools->cache_limit);
  Status no_memory;
  // New memory costs as much as a large tick, so the table grows seldom and by much.
  if (grown.cache > pools->capacities.cache &&
      cache_size_for(count - count / 4, *manifolds) > pools->capacities.cache) {
    resize(gpu, grown, &no_memory);
  }
  uint32_t room = cache_max_entries(pools->capacities.cache);
  if (count > room) {
    return status_fail(status, STATUS_FULL, "", "this device has no room for %u cached contacts",
                       count);
  }
  *manifolds = at_most(*manifolds, (uint64_t)(room - count) * 7 / 8);
  pools->cache_entries = count;
  if (!command_buffer_begin(gpu_command_buffer(gpu), status)) {
    return false;
  }
  passes_record_cache_import(gpu_encoder(gpu), count, restored);
  return command_buffer_finish(gpu_command_buffer(gpu), status);
}

bool pools_restore_cache(Gpu *gpu, const CacheEntry *entries, uint32_t count, Status *status) {
  Buffer restored = {0};
  gpu_pools(gpu)->cache_entries = count;
  bool ok = pools_reserve_cache_list(gpu, status) &&
            buffer_init(&restored, gpu_device(gpu), (count + 1ULL) * sizeof *entries,
                        MEMORY_HOST_UNINITIALIZED, status);
  if (ok && count > 0) {
    memcpy(restored.mapped, entries, count * sizeof *entries);
  }
  ok = ok && import_cache(gpu, count, &restored, status);
  buffer_deinit(&restored, gpu_device(gpu));
  return ok;
}

// Drops the stale entries, if the next tick might not find room otherwise.
static bool fit_cache(Gpu *gpu, Status *status) {
  Pools *pools = gpu_pools(gpu);
  uint32_t vacant = cache_max_entries(pools->capacities.cache) - pools->cache_entries;
  uint32_t *manifolds = &pools->capacities.pools[POOL_MANIFOLDS];
  if (*manifolds <= vacant) {
    return true;
  }
  Status no_memory;
  if (!pools_reserve_cache_list(gpu, &no_memory)) {
    *manifolds = vacant;
    return true;
  }
  uint32_t count = 0;
  return pools_export_cache(gpu, &count, status) && import_cache(gpu, count, NULL, status);
}

bool pools_prepare(Gpu *gpu, const GpuWork *work, Status *status) {
  Capacities capacities = gpu_pools(gpu)->capacities;
  bool begins_to_report = work->has_thresholds && !capacities.reports_contacts;
  capacities.reports_contacts = true;
  return (!begins_to_report || resize(gpu, capacities, status)) && fit_cache(gpu, status);
}

static void describe_limit(Gpu *gpu, uint32_t pool) {
  static const char *const contents[POOL_COUNT] = {
      [POOL_NEIGHBOURS] = "pairs of neighbours",
      [POOL_SEARCHES] = "searches of crowded places",
      [POOL_MANIFOLDS] = "contact manifolds",
      [POOL_WORK_WORDS] = "words for large bodies on levels and terrain",
      [POOL_PARTS] = "parts of large bodies on levels and terrain"};
  Pools *pools = gpu_pools(gpu);
  bool is_configured = pool < POOL_WORK_WORDS && pools->limits[pool] == gpu_config(gpu)->manifolds;
  snprintf(pools->shortage, sizeof pools->shortage, "the limit of %" PRIu32 " %s (%s)",
           pools->limits[pool], contents[pool],
           is_configured ? "--contacts-per-body times --max-bodies" : "the most on this device");
}

bool pools_grow(Gpu *gpu, const ListHeader *requested, Status *status) {
  Pools *pools = gpu_pools(gpu);
  Capacities grown = pools->capacities;
  for (uint32_t pool = 0; pool < POOL_COUNT; pool++) {
    uint64_t count = requested[pool].count;
    if (count > pools->limits[pool]) {
      describe_limit(gpu, pool);
      return true;
    }
    if (count > grown.pools[pool]) {
      grown.pools[pool] = at_most(count + count / 2, pools->limits[pool]);
    }
  }
  snprintf(pools->shortage, sizeof pools->shortage, "the memory that the device has left");
  Status no_memory;
  return !resize(gpu, grown, &no_memory) || fit_cache(gpu, status);
}
