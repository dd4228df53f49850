#include "gpu/tick/pools.h"

#include <assert.h>
#include <inttypes.h>

#include "common/base/memory.h"
#include "gpu/tick/passes.h"

enum { MIN_PAIRS = 4096, INITIAL_PAIRS_PER_SLOT = 2, INITIAL_WORK_WORDS = 1 << 16 };
enum { INITIAL_RECORDS = 3000 };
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

void pools_init(Pools *pools, Encoder *encoder, const Device *device, const GpuConfig *config) {
  uint64_t bindable = device->limits.maxStorageBufferRange;
  uint32_t max_pairs = at_most(config->manifolds, bindable / sizeof(Manifold));
  uint64_t wanted = (uint64_t)INITIAL_PAIRS_PER_SLOT * config->pages * PAGE_SLOTS;
  uint32_t max_words = at_most(MAX_WORK_WORDS, bindable / 2 / sizeof(uint32_t));
  uint32_t pairs = at_most(wanted > MIN_PAIRS ? wanted : MIN_PAIRS, max_pairs);
  *pools = (Pools){
      .encoder = encoder,
      .capacities = store_initial_capacities(device, config),
      .configured_limit = config->manifolds,
      .limits = {[POOL_NEIGHBOURS] = max_pairs,
                 [POOL_SEARCHES] = max_pairs,
                 [POOL_MANIFOLDS] = max_pairs,
                 [POOL_TURNING] = 1,
                 [POOL_WORK_WORDS] = max_words,
                 [POOL_PARTS] =
                     at_most(max_words / WORK_WORDS_PER_PART, (uint64_t)MAX_GROUPS * LIST_GROUP),
                 [POOL_FIELD_CONTACTS] = at_most((uint64_t)config->pages * PAGE_SLOTS,
                                                 bindable / sizeof(FieldContacts)),
                 [POOL_ISLANDS] = at_most(INT32_MAX, bindable / sizeof(RefinedIsland)),
                 [POOL_ISLAND_WORDS] = max_words,
                 [POOL_JOINT_BLOCKS] = at_most(INT32_MAX, bindable / sizeof(JointBlock)),
                 [POOL_FACTOR_ENTRIES] = at_most(INT32_MAX, bindable / sizeof(FactorEntry))},
      .cache_limit = at_most(INT32_MAX, bindable / sizeof(CacheEntry))};
  pools->capacities.pools[POOL_NEIGHBOURS] = pools->capacities.pools[POOL_MANIFOLDS] = pairs;
  pools->capacities.pools[POOL_WORK_WORDS] = INITIAL_WORK_WORDS;
  pools->capacities.pools[POOL_TURNING] = 1;
  for (uint32_t pool = POOL_ISLANDS; pool <= POOL_FACTOR_ENTRIES; pool++) {
    pools->capacities.pools[pool] =
        pool == POOL_ISLAND_WORDS ? INITIAL_WORK_WORDS : INITIAL_RECORDS;
  }
  pools->capacities.entries[CAPACITY_CACHE] =
      at_most(cache_size_for(pairs / 4, pairs), pools->cache_limit);
}

static void set_strides(const Pools *pools) {
  Parameters *parameters = &pools->encoder->parameters;
  parameters->slot_count = pools->capacities.entries[CAPACITY_SLOTS];
  parameters->wheel_stride = pools->capacities.entries[CAPACITY_WHEELED];
  parameters->cache_size = pools->capacities.entries[CAPACITY_CACHE];
}

bool pools_set_parameters(Pools *pools) {
  set_strides(pools);
  Encoder *encoder = pools->encoder;
  Capacities usable = pools->capacities;
  usable.pools[POOL_MANIFOLDS] = at_most(
      usable.pools[POOL_MANIFOLDS],
      dispatch_schedule_max_manifolds(&encoder->schedule, encoder->store->table.device->constants));
  // Most ticks split no job into parts, refine no island, and have no body that turns fast. With an
  // empty pool they leave those kernels out, and a tick that needs them overflows and runs again.
  static const uint32_t seldom_used[] = {POOL_PARTS, POOL_ISLAND_WORDS, POOL_TURNING};
  for (size_t i = 0; i < COUNT_OF(seldom_used); i++) {
    usable.pools[seldom_used[i]] *= pools->ticks_in_use[seldom_used[i]] > 0;
  }
  bool has_grown = false;
  for (uint32_t pool = 0; pool < POOL_COUNT; pool++) {
    has_grown = has_grown || usable.pools[pool] > encoder->parameters.pool_sizes[pool];
    encoder->parameters.pool_sizes[pool] = usable.pools[pool];
  }
  return has_grown;
}

void pools_note_use(Pools *pools, const ListHeader *requested) {
  enum { HOLD_TICKS = 120 };
  for (uint32_t pool = 0; pool < POOL_COUNT; pool++) {
    uint32_t *ticks = &pools->ticks_in_use[pool];
    *ticks = requested[pool].count > 0 ? HOLD_TICKS : *ticks - (*ticks > 0);
  }
}

// Changes nothing if the memory cannot be had.
static bool resize(Pools *pools, Capacities capacities, Status *status) {
  Encoder *encoder = pools->encoder;
  uint64_t generation = encoder->store->table.generation;
  if (!store_grow(encoder->store, &capacities, encoder->commands, status)) {
    return false;
  }
  if (encoder->store->table.generation != generation) {
    pipelines_rebind(encoder->pipelines);
  }
  pools->capacities = capacities;
  set_strides(pools);
  return true;
}

bool pools_reserve(Pools *pools, Capacity capacity, uint32_t entries, Status *status) {
  assert(capacity < CAPACITY_FIRST_POOL && capacity != CAPACITY_CACHE);
  Capacities grown = pools->capacities;
  grown.entries[capacity] = entries;
  return entries <= pools->capacities.entries[capacity] || resize(pools, grown, status);
}

bool pools_reserve_cache_list(Pools *pools, Status *status) {
  return pools_reserve(pools, CAPACITY_CACHE_LIST, pools->cache_entries, status);
}

bool pools_export_cache(Pools *pools, uint32_t *count, Status *status) {
  Encoder *encoder = pools->encoder;
  if (!command_buffer_begin(pools->encoder->commands, status)) {
    return false;
  }
  passes_record_cache_export(encoder);
  bool ok = command_buffer_finish(pools->encoder->commands, status);
  *count = store_counters(encoder->store)->cache_entries;
  return ok;
}

// Rebuilds the table from the list, larger if need be. If it cannot be large enough for the pool of
// manifolds as well, ticks use less of that pool.
static bool import_cache(Pools *pools, uint32_t count, const Buffer *restored, Status *status) {
  Capacities grown = pools->capacities;
  uint32_t *manifolds = &pools->capacities.pools[POOL_MANIFOLDS];
  grown.entries[CAPACITY_CACHE] =
      at_most(cache_size_for(count + count / 4ULL, *manifolds), pools->cache_limit);
  Status no_memory;
  // New memory costs as much as a large tick, so the table grows seldom and by much.
  if (grown.entries[CAPACITY_CACHE] > pools->capacities.entries[CAPACITY_CACHE] &&
      cache_size_for(count - count / 4, *manifolds) > pools->capacities.entries[CAPACITY_CACHE]) {
    resize(pools, grown, &no_memory);
  }
  uint32_t room = cache_max_entries(pools->capacities.entries[CAPACITY_CACHE]);
  if (count > room) {
    return status_fail(status, STATUS_FULL, "", "this device has no room for %u cached contacts",
                       count);
  }
  *manifolds = at_most(*manifolds, (uint64_t)(room - count) * 7 / 8);
  pools->cache_entries = count;
  if (!command_buffer_begin(pools->encoder->commands, status)) {
    return false;
  }
  passes_record_cache_import(pools->encoder, count, restored);
  return command_buffer_finish(pools->encoder->commands, status);
}

bool pools_restore_cache(Pools *pools, const CacheEntry *entries, uint32_t count, Status *status) {
  const Device *device = pools->encoder->store->table.device;
  Buffer restored = {0};
  pools->cache_entries = count;
  bool ok = pools_reserve_cache_list(pools, status) &&
            buffer_init(&restored, device, (count + 1ULL) * sizeof *entries,
                        MEMORY_HOST_UNINITIALIZED, status);
  if (ok && count > 0) {
    memcpy(restored.mapped, entries, count * sizeof *entries);
  }
  ok = ok && import_cache(pools, count, &restored, status);
  buffer_deinit(&restored, device);
  return ok;
}

// Drops the stale entries, if the next tick might not find room otherwise.
static bool fit_cache(Pools *pools, Status *status) {
  uint32_t vacant =
      cache_max_entries(pools->capacities.entries[CAPACITY_CACHE]) - pools->cache_entries;
  uint32_t *manifolds = &pools->capacities.pools[POOL_MANIFOLDS];
  if (*manifolds <= vacant) {
    return true;
  }
  Status no_memory;
  if (!pools_reserve_cache_list(pools, &no_memory)) {
    *manifolds = vacant;
    return true;
  }
  uint32_t count = 0;
  return pools_export_cache(pools, &count, status) && import_cache(pools, count, NULL, status);
}

bool pools_prepare(Pools *pools, const GpuWork *work, Status *status) {
  Capacities capacities = pools->capacities;
  bool begins_to_report = work->has_thresholds && !capacities.reports_contacts;
  capacities.reports_contacts = true;
  return (!begins_to_report || resize(pools, capacities, status)) && fit_cache(pools, status);
}

static void describe_limit(Pools *pools, uint32_t pool) {
  static const char *const contents[POOL_COUNT] = {
      [POOL_NEIGHBOURS] = "pairs of neighbours",
      [POOL_SEARCHES] = "searches of crowded places",
      [POOL_MANIFOLDS] = "contact manifolds",
      [POOL_WORK_WORDS] = "words for large bodies on levels and terrain",
      [POOL_PARTS] = "parts of large bodies on levels and terrain",
      [POOL_FIELD_CONTACTS] = "bodies near solid fields",
      [POOL_ISLANDS] = "islands that need microsteps",
      [POOL_ISLAND_WORDS] = "bodies and pairs in islands that need microsteps",
      [POOL_JOINT_BLOCKS] = "blocks of joints that are solved directly",
      [POOL_FACTOR_ENTRIES] = "entries of the factors of joints"};
  bool is_configured = pool < POOL_WORK_WORDS && pools->limits[pool] == pools->configured_limit;
  snprintf(pools->shortage, sizeof pools->shortage, "the limit of %" PRIu32 " %s (%s)",
           pools->limits[pool], contents[pool],
           is_configured ? "--contacts-per-body times --max-bodies" : "the most on this device");
}

bool pools_grow(Pools *pools, const ListHeader *requested, Status *status) {
  Capacities grown = pools->capacities;
  for (uint32_t pool = 0; pool < POOL_COUNT; pool++) {
    uint64_t count = requested[pool].count;
    if (count > pools->limits[pool]) {
      describe_limit(pools, pool);
      return true;
    }
    if (count > grown.pools[pool]) {
      grown.pools[pool] = at_most(count + count / 2, pools->limits[pool]);
    }
  }
  snprintf(pools->shortage, sizeof pools->shortage, "the memory that the device has left");
  Status no_memory;
  return !resize(pools, grown, &no_memory) || fit_cache(pools, status);
}
