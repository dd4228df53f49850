#include "gpu/store.h"

#include <assert.h>
#include <stddef.h>

static_assert(sizeof(Body) == 64, "shaders use the scalar layout, which has no padding");
static_assert(sizeof(Pose) == 64, "one cache line");
static_assert(sizeof(Inspection) == offsetof(Inspection, slot) + 4, "no padding at the end");
static_assert(sizeof(Mover) == 128 && sizeof(Pair) % 32 == 0 && sizeof(Manifold) % 32 == 0 &&
                  sizeof(Dealings) % 32 == 0 && sizeof(Standing) % 32 == 0,
              "whole sectors of the cache");
static_assert(sizeof(Vehicle) % 16 == 0 && sizeof(Solid) % 16 == 0 && sizeof(Bound) % 16 == 0 &&
                  sizeof(VehicleModel) % 16 == 0 && sizeof(WorldRecord) % 16 == 0 &&
                  offsetof(Counters, lists) % 16 == 0,
              "whole accesses");
static_assert(sizeof(CacheEntry) % 16 == 0 && sizeof(Extra) % 16 == 0, "whole accesses");
static_assert(MAX_CROSSINGS >= 3 * PAGE_SLOTS * WORLD_MAX_TRIGGERS, "one page always fits");
static_assert(sizeof(Contender) <= sizeof(Bound) && sizeof(Pose) <= sizeof(Dealings),
              "they take those buffers over");

typedef struct BufferPlan {
  uint64_t count;
  uint64_t size;
  Residence kind;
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
  plans[BINDING_LISTS] = (BufferPlan){words, sizeof(uint32_t), RESIDENCE_DEVICE};
  plans[BINDING_PAIRS] = (BufferPlan){pools[POOL_MANIFOLDS], sizeof(Pair), RESIDENCE_DEVICE};
  plans[BINDING_MANIFOLDS] =
      (BufferPlan){manifold_bytes > list_bytes ? manifold_bytes : list_bytes, 1, RESIDENCE_DEVICE};
  plans[BINDING_CONTACT_CACHE] = (BufferPlan){capacities->cache, sizeof(CacheEntry), RESIDENCE_DEVICE};
  // Reports are written seldom and once, so shaders send them across the bus.
  plans[BINDING_REPORTS] =
      (BufferPlan){sizeof(ReportHead) + max_reports(config, capacities) * sizeof(Report), 1,
             RESIDENCE_UNSET_HOST};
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
  ((ReportHead *)store->buffers[BINDING_REPORTS].mapped)->has_cut_loop = 0;
}

static void plan_buffers(BufferPlan *plans, const Mirror *mirrors, const GpuConfig *config,
                         const GpuInfo *info) {
  const uint64_t slots = (uint64_t)config->pages * PAGE_SLOTS;
  const Mirror *last = &mirrors[GPU_TABLE_JOINT_WORDS];
  const uint64_t counter_bytes = sizeof(Counters) + config->worlds * sizeof(Tally);
  const BufferPlan fixed[BUFFER_COUNT] = {
      [BINDING_TAGS] = {slots, sizeof(Tag), RESIDENCE_DEVICE},
      [BINDING_BODIES] = {slots, sizeof(Body), RESIDENCE_DEVICE},
      [BINDING_VEHICLES] = {slots, sizeof(Vehicle), RESIDENCE_DEVICE},
      [BINDING_WHEELS] = {slots * MAX_WHEELS, sizeof(Wheel), RESIDENCE_DEVICE},
      [BINDING_CONTACTS] = {slots * MAX_CONTACTS, sizeof(CachedContact), RESIDENCE_DEVICE},
      [BINDING_CONTROLS] = {slots, sizeof(PackedControls), RESIDENCE_DEVICE},
      [BINDING_SOLIDS] = {slots, sizeof(Solid), RESIDENCE_DEVICE},
      [BINDING_STANDINGS] = {slots, sizeof(Standing), RESIDENCE_DEVICE},
      [BINDING_BOUNDS] = {slots, sizeof(Bound), RESIDENCE_DEVICE},
      [BINDING_CELLS] = {store_cell_count(config->pages), sizeof(GridCell), RESIDENCE_DEVICE},
      [BINDING_MOVERS] = {slots, sizeof(Mover), RESIDENCE_DEVICE},
      [BINDING_EXTRAS] = {slots, sizeof(Extra), RESIDENCE_DEVICE},
      [BINDING_JOINTS] = {config->joints + 1, sizeof(Joint), RESIDENCE_DEVICE},
      [BINDING_SHAPES] = {info->shape_words, sizeof(float), RESIDENCE_DEVICE},
      [BINDING_FIELDS] = {GPU_MAX_FIELDS, sizeof(Field), RESIDENCE_DEVICE},
      [BINDING_FIELD_INDEX] = {1, last->offset + last->count * last->entry_size, RESIDENCE_DEVICE},
      [BINDING_SENSES] = {slots, sizeof(Senses), RESIDENCE_DEVICE},
      [BINDING_QUERIES] = {1, sizeof(FieldQueries), RESIDENCE_DEVICE},
      [BINDING_GATHERED] = {slots * HULL_QUARTERS, sizeof(uint64_t), RESIDENCE_DEVICE},
      [BINDING_DEALINGS] = {slots, sizeof(Dealings), RESIDENCE_DEVICE},
      [BINDING_PAGES] = {config->pages, sizeof(Page), RESIDENCE_DEVICE},
      [BINDING_WORLDS] = {config->worlds, sizeof(WorldRecord), RESIDENCE_DEVICE},
      [BINDING_MODELS] = {config->models, sizeof(VehicleModel), RESIDENCE_DEVICE},
      [BINDING_POOL] = {info->pool_words, sizeof(uint32_t), RESIDENCE_DEVICE},
      [BINDING_COUNTERS] = {1, counter_bytes, RESIDENCE_DEVICE},
      [BINDING_INSPECTIONS] = {config->inspections, sizeof(Inspection), RESIDENCE_DEVICE},
      [BINDING_ORDERS] = {1, sizeof(Orders), RESIDENCE_DEVICE},
      [BUFFER_HOST_INSPECTIONS] = {config->inspections, sizeof(Inspection), RESIDENCE_HOST},
      [BUFFER_STAGING] = {GPU_STAGING_WORDS, sizeof(uint32_t), RESIDENCE_HOST},
      [BUFFER_HOST_COUNTERS] = {1, counter_bytes, RESIDENCE_HOST},
      [BUFFER_HOST_QUERIES] = {1, sizeof(FieldQueries), RESIDENCE_HOST},
      [BUFFER_HOST_ORDERS] = {1, sizeof(Orders), RESIDENCE_HOST},
  };
  memcpy(plans, fixed, sizeof fixed);
  for (uint32_t table = 0; table < GPU_TABLE_COUNT; table++) {
    const Mirror *mirror = &mirrors[table];
    plans[BUFFER_TABLES + table] =
        (BufferPlan){mirror->count > 0 ? mirror->count : fixed[mirror->binding].count, mirror->entry_size,
               RESIDENCE_HOST};
  }
  for (uint32_t slot = 0; slot < GPU_RING_SLOTS; slot++) {
    plans[BUFFER_RING + slot] = (BufferPlan){slots, sizeof(Pose), RESIDENCE_HOST};
  }
}

bool store_init(Store *store, const Device *device, const GpuConfig *config,
                const Capacities *capacities, GpuInfo *info, Status *status) {
  const uint64_t index_bytes = FIELD_INDEX_WORDS * sizeof(uint32_t);
  *store =
      (Store){.mirrors = {
                  [GPU_TABLE_CONTROLS] = {BINDING_CONTROLS, .entry_size = sizeof(PackedControls)},
                  [GPU_TABLE_PAGES] = {BINDING_PAGES, .entry_size = sizeof(Page)},
                  [GPU_TABLE_WORLDS] = {BINDING_WORLDS, .entry_size = sizeof(WorldRecord)},
                  [GPU_TABLE_MODELS] = {BINDING_MODELS, .entry_size = sizeof(VehicleModel)},
                  [GPU_TABLE_FIELDS] = {BINDING_FIELDS, .entry_size = sizeof(Field)},
                  [GPU_TABLE_FIELD_INDEX] = {BINDING_FIELD_INDEX, sizeof(uint32_t),
                                             .count = FIELD_INDEX_WORDS},
                  [GPU_TABLE_TRIGGERS] = {BINDING_FIELD_INDEX, sizeof(Trigger),
                                          .offset = index_bytes, .count = MAX_TRIGGERS},
                  [GPU_TABLE_JOINT_WORDS] = {BINDING_FIELD_INDEX, sizeof(uint32_t),
                                             .offset = index_bytes + MAX_TRIGGERS * sizeof(Trigger),
                                             .count = (config->joints + 1ULL) * (1 + RIG_WORDS)},
              }};
  uint64_t bindable = device->limits.maxStorageBufferRange;
  info->pool_words = clamp_to_bindable(config->terrain_bytes / sizeof(uint32_t), sizeof(uint32_t), bindable);
  info->shape_words = clamp_to_bindable(config->shape_bytes / sizeof(float), sizeof(float), bindable);
  BufferPlan plans[BUFFER_COUNT];
  plan_buffers(plans, store->mirrors, config, info);
  plan_growing(plans, config, capacities);

  for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
    if (!create_buffer(&store->buffers[i], device, plans[i], status)) {
      return false;
    }
    if (plans[i].kind == RESIDENCE_DEVICE) {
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
                              .orders = store->buffers[BUFFER_HOST_ORDERS].mapped,
                              .staging = store->buffers[BUFFER_STAGING].mapped,
                              .inspections = store->buffers[BUFFER_HOST_INSPECTIONS].mapped};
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
