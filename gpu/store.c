#include "gpu/store.h"

#include <assert.h>
#include <stddef.h>

static_assert(sizeof(BodyState) == 64, "shaders use the scalar layout, which has no padding");
static_assert(sizeof(PackedBody) == 64, "one cache line");
static_assert(sizeof(BodyReadback) == offsetof(BodyReadback, slot) + 4, "no padding at the end");
static_assert(sizeof(SolverBody) == 128 && sizeof(ContactPair) % 32 == 0 &&
                  sizeof(Manifold) % 32 == 0 && sizeof(SolverBodyCold) % 32 == 0 &&
                  sizeof(BodyTickState) % 32 == 0,
              "whole sectors of the cache");
static_assert(sizeof(Vehicle) % 16 == 0 && sizeof(BodyProperties) % 16 == 0 &&
                  sizeof(SweptAabb) % 16 == 0 && sizeof(VehicleModel) % 16 == 0 &&
                  sizeof(WorldRecord) % 16 == 0 && offsetof(Counters, lists) % 16 == 0,
              "whole accesses");
static_assert(sizeof(CacheEntry) % 16 == 0 && sizeof(BodyExtras) % 16 == 0, "whole accesses");
static_assert(MAX_CROSSINGS >= 3 * PAGE_SLOTS * WORLD_MAX_TRIGGERS, "one page always fits");
static_assert(sizeof(ColouringBody) <= sizeof(SweptAabb) &&
                  sizeof(PackedBody) <= sizeof(SolverBodyCold),
              "they take those buffers over");

typedef struct BufferPlan {
  uint64_t count;
  uint64_t size;
  MemoryKind kind;
} BufferPlan;

uint32_t store_cell_count(uint32_t pages) {
  uint32_t count = 2 * PAGE_SLOTS;
  while (count < 2 * pages * PAGE_SLOTS) {
    count *= 2;
  }
  return count;
}

static uint32_t clamp_to_bindable(uint64_t count, uint64_t size, uint64_t bindable) {
  return (uint32_t)(count < bindable / size ? count : bindable / size);
}

// Each body may report a terrain contact and its removal, each joint may break, and each pair may
// report a contact.
static uint64_t max_reports(const GpuConfig *config, const Capacities *capacities) {
  return 2ULL * config->pages * PAGE_SLOTS + config->joints + MAX_COMMANDS +
         (capacities->reports_contacts ? capacities->pools[POOL_MANIFOLDS] : 0);
}

// Plans the buffers that grow, and leaves the other plans as they are.
static void plan_growing(BufferPlan *plans, const GpuConfig *config, const Capacities *capacities) {
  const uint32_t *pools = capacities->pools;
  uint64_t words = list_offset(LIST_COUNT, config->pages * PAGE_SLOTS, pools[POOL_MANIFOLDS]) +
                   (uint64_t)NEIGHBOUR_WORDS * pools[POOL_NEIGHBOURS] +
                   (uint64_t)SEARCH_WORDS * pools[POOL_SEARCHES] + pools[POOL_WORK_WORDS] +
                   (uint64_t)PART_WORDS * pools[POOL_PARTS];
  uint64_t manifold_bytes = pools[POOL_MANIFOLDS] * sizeof(Manifold);
  uint64_t list_bytes = capacities->cache_list * sizeof(CacheEntry);
  plans[BINDING_LISTS] = (BufferPlan){words, sizeof(uint32_t), MEMORY_DEVICE};
  plans[BINDING_PAIRS] = (BufferPlan){pools[POOL_MANIFOLDS], sizeof(ContactPair), MEMORY_DEVICE};
  plans[BINDING_MANIFOLDS] =
      (BufferPlan){manifold_bytes > list_bytes ? manifold_bytes : list_bytes, 1, MEMORY_DEVICE};
  plans[BINDING_CONTACT_CACHE] = (BufferPlan){capacities->cache, sizeof(CacheEntry), MEMORY_DEVICE};
  // Reports are written seldom and once, so shaders send them across the bus.
  plans[BINDING_REPORTS] =
      (BufferPlan){sizeof(ReportHeader) + max_reports(config, capacities) * sizeof(Report), 1,
                   MEMORY_HOST_UNINITIALIZED};
}

static bool create_buffer(Buffer *buffer, const Device *device, BufferPlan plan, Status *status) {
  uint64_t size = plan.count * plan.size;
  if (size > device->limits.maxStorageBufferRange) {
    return status_fail(status, STATUS_TOO_LARGE, "",
                       "the store needs a buffer of %.0f MiB and the device binds at most %.0f; "
                       "lower --max-bodies or --max-worlds",
                       (double)size / 0x1p20, device->limits.maxStorageBufferRange / 0x1p20);
  }
  if (!buffer_init(buffer, device, size, plan.kind, status)) {
    return status_fail(status, status->code, "",
                       "%s; lower --max-bodies, --terrain-mib or --shape-mib", status->message);
  }
  return true;
}

static void clear_report_head(const Store *store) {
  ((ReportHeader *)store->buffers[BINDING_REPORTS].mapped)->has_cut_loop = 0;
}

static void plan_buffers(BufferPlan *plans, const TableMirror *mirrors, const GpuConfig *config,
                         const GpuInfo *info) {
  const uint64_t slots = (uint64_t)config->pages * PAGE_SLOTS;
  const TableMirror *last = &mirrors[GPU_TABLE_JOINT_WORDS];
  const uint64_t counter_bytes = sizeof(Counters) + config->worlds * sizeof(WorldWorkload);
  const BufferPlan fixed[BUFFER_COUNT] = {
      [BINDING_BODY_HEADERS] = {slots, sizeof(BodyHeader), MEMORY_DEVICE},
      [BINDING_BODIES] = {slots, sizeof(BodyState), MEMORY_DEVICE},
      [BINDING_VEHICLES] = {slots, sizeof(Vehicle), MEMORY_DEVICE},
      [BINDING_WHEELS] = {slots * MAX_WHEELS, sizeof(Wheel), MEMORY_DEVICE},
      [BINDING_CONTACTS] = {slots * MAX_CONTACTS, sizeof(CachedContact), MEMORY_DEVICE},
      [BINDING_CONTROLS] = {slots, sizeof(PackedControls), MEMORY_DEVICE},
      [BINDING_BODY_PROPERTIES] = {slots, sizeof(BodyProperties), MEMORY_DEVICE},
      [BINDING_TICK_STATES] = {slots, sizeof(BodyTickState), MEMORY_DEVICE},
      [BINDING_SWEPT_AABBS] = {slots, sizeof(SweptAabb), MEMORY_DEVICE},
      [BINDING_CELLS] = {store_cell_count(config->pages), sizeof(GridCell), MEMORY_DEVICE},
      [BINDING_SOLVER_BODIES] = {slots, sizeof(SolverBody), MEMORY_DEVICE},
      [BINDING_EXTRAS] = {slots, sizeof(BodyExtras), MEMORY_DEVICE},
      [BINDING_JOINTS] = {config->joints + 1, sizeof(Joint), MEMORY_DEVICE},
      [BINDING_SHAPES] = {info->shape_words, sizeof(float), MEMORY_DEVICE},
      [BINDING_FIELDS] = {GPU_MAX_FIELDS, sizeof(Field), MEMORY_DEVICE},
      [BINDING_FIELD_INDEX] = {1, last->offset + last->count * last->entry_size, MEMORY_DEVICE},
      [BINDING_FIELD_SAMPLES] = {slots, sizeof(FieldSamples), MEMORY_DEVICE},
      [BINDING_QUERIES] = {1, sizeof(FieldQueries), MEMORY_DEVICE},
      [BINDING_GATHERED] = {slots * HULL_QUARTERS, sizeof(uint64_t), MEMORY_DEVICE},
      [BINDING_SOLVER_BODIES_COLD] = {slots, sizeof(SolverBodyCold), MEMORY_DEVICE},
      [BINDING_PAGES] = {config->pages, sizeof(Page), MEMORY_DEVICE},
      [BINDING_WORLDS] = {config->worlds, sizeof(WorldRecord), MEMORY_DEVICE},
      [BINDING_MODELS] = {config->models, sizeof(VehicleModel), MEMORY_DEVICE},
      [BINDING_TERRAIN_POOL] = {info->terrain_words, sizeof(uint32_t), MEMORY_DEVICE},
      [BINDING_COUNTERS] = {1, counter_bytes, MEMORY_DEVICE},
      [BINDING_BODY_READBACKS] = {config->readbacks, sizeof(BodyReadback), MEMORY_DEVICE},
      [BINDING_COMMAND_QUEUE] = {1, sizeof(CommandQueue), MEMORY_DEVICE},
      [BUFFER_HOST_READBACKS] = {config->readbacks, sizeof(BodyReadback), MEMORY_HOST},
      [BUFFER_STAGING] = {GPU_STAGING_WORDS, sizeof(uint32_t), MEMORY_HOST},
      [BUFFER_HOST_COUNTERS] = {1, counter_bytes, MEMORY_HOST},
      [BUFFER_HOST_QUERIES] = {1, sizeof(FieldQueries), MEMORY_HOST},
      [BUFFER_HOST_COMMAND_QUEUE] = {1, sizeof(CommandQueue), MEMORY_HOST},
  };
  memcpy(plans, fixed, sizeof fixed);
  for (uint32_t table = 0; table < GPU_TABLE_COUNT; table++) {
    const TableMirror *mirror = &mirrors[table];
    plans[BUFFER_TABLES + table] =
        (BufferPlan){mirror->count > 0 ? mirror->count : fixed[mirror->binding].count,
                     mirror->entry_size, MEMORY_HOST};
  }
  for (uint32_t slot = 0; slot < GPU_RING_SLOTS; slot++) {
    plans[BUFFER_RING + slot] = (BufferPlan){slots, sizeof(PackedBody), MEMORY_HOST};
  }
}

bool store_init(Store *store, const Device *device, const GpuConfig *config,
                const Capacities *capacities, GpuInfo *info, Status *status) {
  const uint64_t index_bytes = FIELD_INDEX_WORDS * sizeof(uint32_t);
  *store = (Store){
      .mirrors = {
          [GPU_TABLE_CONTROLS] = {BINDING_CONTROLS, .entry_size = sizeof(PackedControls)},
          [GPU_TABLE_PAGES] = {BINDING_PAGES, .entry_size = sizeof(Page)},
          [GPU_TABLE_WORLDS] = {BINDING_WORLDS, .entry_size = sizeof(WorldRecord)},
          [GPU_TABLE_MODELS] = {BINDING_MODELS, .entry_size = sizeof(VehicleModel)},
          [GPU_TABLE_FIELDS] = {BINDING_FIELDS, .entry_size = sizeof(Field)},
          [GPU_TABLE_FIELD_INDEX] = {BINDING_FIELD_INDEX, sizeof(uint32_t),
                                     .count = FIELD_INDEX_WORDS},
          [GPU_TABLE_TRIGGERS] = {BINDING_FIELD_INDEX, sizeof(Trigger), .offset = index_bytes,
                                  .count = MAX_TRIGGERS},
          [GPU_TABLE_JOINT_WORDS] = {BINDING_FIELD_INDEX, sizeof(uint32_t),
                                     .offset = index_bytes + MAX_TRIGGERS * sizeof(Trigger),
                                     .count = (config->joints + 1ULL) * (1 + JOINT_ISLAND_WORDS)},
      }};
  uint64_t bindable = device->limits.maxStorageBufferRange;
  info->terrain_words =
      clamp_to_bindable(config->terrain_bytes / sizeof(uint32_t), sizeof(uint32_t), bindable);
  info->shape_words =
      clamp_to_bindable(config->shape_bytes / sizeof(float), sizeof(float), bindable);
  BufferPlan plans[BUFFER_COUNT];
  plan_buffers(plans, store->mirrors, config, info);
  plan_growing(plans, config, capacities);

  for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
    if (!create_buffer(&store->buffers[i], device, plans[i], status)) {
      return false;
    }
    if (plans[i].kind == MEMORY_DEVICE) {
      info->device_bytes += store->buffers[i].allocated;
    }
  }
  clear_report_head(store);
  const Buffer *tables = &store->buffers[BUFFER_TABLES];
  store->tables = (GpuTables){.controls = tables[GPU_TABLE_CONTROLS].mapped,
                              .pages = tables[GPU_TABLE_PAGES].mapped,
                              .worlds = tables[GPU_TABLE_WORLDS].mapped,
                              .models = tables[GPU_TABLE_MODELS].mapped,
                              .fields = tables[GPU_TABLE_FIELDS].mapped,
                              .field_index = tables[GPU_TABLE_FIELD_INDEX].mapped,
                              .queries = store->buffers[BUFFER_HOST_QUERIES].mapped,
                              .triggers = tables[GPU_TABLE_TRIGGERS].mapped,
                              .joint_words = tables[GPU_TABLE_JOINT_WORDS].mapped,
                              .command_queue = store->buffers[BUFFER_HOST_COMMAND_QUEUE].mapped,
                              .staging = store->buffers[BUFFER_STAGING].mapped,
                              .readbacks = store->buffers[BUFFER_HOST_READBACKS].mapped};
  return true;
}

bool store_grow(Store *store, const Device *device, const GpuConfig *config,
                const Capacities *capacities, Buffer *replaced, Status *status) {
  BufferPlan plans[BINDING_COUNT] = {0};
  plan_growing(plans, config, capacities);
  bool ok = true;
  for (uint32_t i = 0; ok && i < BINDING_COUNT; i++) {
    if (plans[i].count * plans[i].size > store->buffers[i].size) {
      Buffer larger = {0};
      ok = create_buffer(&larger, device, plans[i], status);
      replaced[i] = ok ? store->buffers[i] : larger;
      store->buffers[i] = ok ? larger : store->buffers[i];
    }
  }
  clear_report_head(store);
  return ok;
}

void store_deinit(Store *store, const Device *device) {
  for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
    buffer_deinit(&store->buffers[i], device);
  }
}
