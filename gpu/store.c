#include "gpu/store.h"

#include <assert.h>
#include <stddef.h>

#include "gpu/array_rows.h"
#include "gpu/query/exchange.h"
#include "shaders/physics/records/relocation_layout.h"

static_assert(sizeof(BodyState) == 64, "shaders use the scalar layout, which has no padding");
static_assert(sizeof(PackedBody) == 64, "one cache line");
static_assert(sizeof(BodyReadback) == offsetof(BodyReadback, state) + sizeof(VehicleState),
              "no padding at the end");
static_assert(sizeof(SolverBody) == 128 && sizeof(ContactPair) % 32 == 0 &&
                  sizeof(Manifold) % 32 == 0 && sizeof(SolverBodyCold) % 32 == 0 &&
                  sizeof(BodyTickState) % 32 == 0,
              "whole sectors of the cache");
static_assert(sizeof(BodyProperties) % 16 == 0 && sizeof(SweptAabb) % 16 == 0 &&
                  sizeof(VehicleModel) % 16 == 0 && sizeof(WorldRecord) % 16 == 0 &&
                  offsetof(Counters, lists) % 16 == 0,
              "whole accesses");
static_assert(sizeof(CacheEntry) % 16 == 0 && sizeof(BodyExtras) % 16 == 0, "whole accesses");
static_assert(sizeof(HoverSamples) % 16 == 0 && sizeof(FieldContacts) % 16 == 0, "whole accesses");
#define CHECK_KIND(NAME, name, State)                                                              \
  static_assert(sizeof(State) % 16 == 0, "whole accesses");                                        \
  static_assert(NAME##_CONTROL_WORDS <= MAX_CONTROL_WORDS, "the controls fit");                    \
  static_assert((int)CAPACITY_##NAME == (int)CAPACITY_CACHE_LIST + CONTROLLER_##NAME,              \
                "the kinds are numbered in order");
EACH_KIND(CHECK_KIND)
static_assert(MAX_CROSSINGS >= 3 * PAGE_SLOTS * WORLD_MAX_TRIGGERS, "one page always fits");

static const ArrayDef arrays[] = {EACH_BUFFER(ROW_ARRAY, ROW_IGNORED)
                                      EACH_BUFFER(ROW_IGNORED, ROW_ALIAS_ARRAY)};
static const BufferTableDef table_def = {"the store", arrays, COUNT_OF(arrays), BUFFER_COUNT,
                                         CAPACITY_COUNT};

// clang-format off
#define ROW_MIRROR(row, Record, declarator, count, lifetime, residence, host_name, access) \
  IF_TABLE_##host_name({BUFFER_##row, .record_bytes = sizeof(Record)},)
#define ROW_HOST_VALUE(row, Record, declarator, count, lifetime, residence, host_name, access) \
  IF_NAMED_##host_name(store_host(store, BUFFER_##row),)
// clang-format on

uint32_t store_cell_count(uint32_t pages) {
  uint32_t count = 2 * PAGE_SLOTS;
  while (count < 2 * pages * PAGE_SLOTS) {
    count *= 2;
  }
  return count;
}

static uint32_t bindable_words(const Device *device, uint64_t bytes) {
  uint64_t bindable = device->limits.maxStorageBufferRange;
  return (uint32_t)((bytes < bindable ? bytes : bindable) / sizeof(uint32_t));
}

Capacities store_initial_capacities(const Device *device, const GpuConfig *config) {
  enum { INITIAL_SCHEDULE_WORDS = 1 << 14 };
  Capacities capacities = {
      .entries = {[CAPACITY_ONE] = 1,
                  [CAPACITY_SLOTS] = config->pages * PAGE_SLOTS,
                  [CAPACITY_PAGES] = config->pages,
                  [CAPACITY_WORLDS] = config->worlds,
                  [CAPACITY_MODELS] = config->models,
                  [CAPACITY_JOINTS] = config->joints + 1,
                  [CAPACITY_FIELDS] = GPU_MAX_FIELDS,
                  [CAPACITY_READBACKS] = config->readbacks,
                  [CAPACITY_TERRAIN_WORDS] = bindable_words(device, config->terrain_bytes),
                  [CAPACITY_SHAPE_WORDS] = bindable_words(device, config->shape_bytes),
                  [CAPACITY_SCHEDULE_WORDS] = INITIAL_SCHEDULE_WORDS,
                  [CAPACITY_STAGING_WORDS] = GPU_STAGING_WORDS}};
  for (uint32_t controller = CONTROLLER_NONE + 1; controller < CONTROLLER_COUNT; controller++) {
    capacities.entries[controller_capacity(controller)] = GPU_FIRST_POOL_PAGES * PAGE_SLOTS;
  }
  return capacities;
}

// Fills all CAPACITY_COUNT of `all`.
static void derive_capacities(const Capacities *capacities, uint64_t *all) {
  for (uint32_t i = 0; i < CAPACITY_FIRST_POOL; i++) {
    all[i] = capacities->entries[i];
  }
  for (uint32_t pool = 0; pool < POOL_COUNT; pool++) {
    all[CAPACITY_FIRST_POOL + pool] = capacities->pools[pool];
  }
  uint32_t slots = capacities->entries[CAPACITY_SLOTS];
  uint32_t pages = capacities->entries[CAPACITY_PAGES];
  uint32_t manifolds = capacities->pools[POOL_MANIFOLDS];
  all[CAPACITY_CELLS] = store_cell_count(pages);
  all[CAPACITY_LIST_WORDS] = list_offset(LIST_COUNT, slots, manifolds);
  // Each body may report a terrain contact and its removal, each joint may break, and each pair may
  // report a contact.
  all[CAPACITY_REPORTS] = 2ULL * slots + all[CAPACITY_JOINTS] + MAX_COMMANDS +
                          (capacities->reports_contacts ? manifolds : 0);
  // The BVH of the queries has the slots, rounded up to a power of two, as its leaves.
  uint64_t leaves = store_cell_count(pages) / 2;
  all[CAPACITY_QUERY_RECORDS] = FIRST_KEY + RECORDS_PER_LEAF * leaves + pages;
  all[CAPACITY_EXCHANGE_WORDS] =
      (sizeof(QueryExchange) + pages * sizeof(PageRecord)) / sizeof(uint32_t);
}

static void find_host_tables(Store *store) {
  store->tables = (GpuTables){EACH_BUFFER(ROW_HOST_VALUE, ROW_IGNORED)};
}

// Adds what the operator can do about a failed allocation.
static bool advise(Status *status) {
  return status_fail(status, status->code, "", "%s; lower %s", status->message,
                     status->code == STATUS_TOO_LARGE
                         ? "--max-bodies or --max-worlds"
                         : "--max-bodies, --terrain-mib or --shape-mib");
}

bool store_init(Store *store, const Device *device, const Capacities *capacities, Status *status) {
  *store = (Store){.mirrors = {EACH_BUFFER(ROW_MIRROR, ROW_IGNORED)}};
  uint64_t all[CAPACITY_COUNT];
  derive_capacities(capacities, all);
  bool ok = buffer_table_init(&store->table, device, &table_def, all, status);
  for (uint32_t slot = 0; ok && slot < GPU_RING_SLOTS; slot++) {
    ok = buffer_init(&store->ring[slot], device, all[CAPACITY_SLOTS] * sizeof(PackedBody),
                     MEMORY_HOST, status);
  }
  if (!ok) {
    return advise(status);
  }
  ((ReportHeader *)store_host(store, BUFFER_REPORT_HEADER))->has_cut_loop = 0;
  find_host_tables(store);
  return true;
}

bool store_grow(Store *store, const Capacities *capacities, CommandBuffer *commands,
                Status *status) {
  uint64_t all[CAPACITY_COUNT];
  derive_capacities(capacities, all);
  if (!buffer_table_grow(&store->table, all, commands, status)) {
    return advise(status);
  }
  find_host_tables(store);
  return true;
}

void store_deinit(Store *store, const Device *device) {
  buffer_table_deinit(&store->table);
  for (uint32_t slot = 0; slot < GPU_RING_SLOTS; slot++) {
    buffer_deinit(&store->ring[slot], device);
  }
}
