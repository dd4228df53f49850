#include "gpu/gpu.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "gpu/context.h"

enum { CROWD_COMMANDS = 1024 };

static bool create_encoder(Gpu *gpu, const GpuConfig *config, Status *status) {
  gpu->encoder =
      (Encoder){.commands = &gpu->commands,
                .pipelines = &gpu->pipelines,
                .store = &gpu->store,
                .is_serial = config->validate,
                .parameters = {.tick_seconds = config->tick_seconds, .substeps = config->substeps}};
  pools_set_parameters(&gpu->pools);
  return command_buffer_init(&gpu->commands, gpu->device.handle, gpu->device.queue, status) &&
         command_cache_init(&gpu->command_cache, &gpu->device, status) &&
         gpu_timer_init(&gpu->encoder.pass_timer, &gpu->device, PASS_COUNT, status);
}

// lavapipe compiles a kernel at its first dispatch, which must not fall in a client's tick. So the
// first submission clears the store and runs every kernel over an empty page. With lazy
// pipelines it only clears the store.
static bool warm_up(Gpu *gpu, Status *status) {
  if (!command_buffer_begin(&gpu->commands, status)) {
    return false;
  }
  for (GpuTable table = 0; table < GPU_TABLE_COUNT; table++) {
    gpu_mark_dirty(gpu, table, 0);
  }
  passes_record_clear(&gpu->encoder);
  if (gpu->device.has_lazy_pipelines) {
    passes_record(&gpu->encoder, &(GpuWork){0});
    return command_buffer_finish(&gpu->commands, status);
  }
  GpuWork everything = {.commands = 1,
                        .explosions = 1,
                        .slot_end = 1,
                        .joint_commands = 1,
                        .stepped = {0, 1},
                        .controllers = UINT32_MAX,
                        .controllers_with_detail = UINT32_MAX,
                        .controllers_with_floors = UINT32_MAX,
                        .has_sleep = true,
                        .has_non_box = true,
                        .has_round = true,
                        .has_extended = true,
                        .has_compounds = true,
                        .has_solid_fields = true,
                        .has_levels = true,
                        .has_thresholds = true,
                        .joints = {1, .runs = {0, 1}, .islands = 1, .group_islands = 1},
                        .queried_points = 1,
                        .measured_worlds = 1,
                        .swept = {0, 1},
                        .trigger_groups = 1,
                        .packed = 1,
                        .readbacks = 1,
                        .hashed = {0, 1},
                        .hashed_joints = 1};
  Encoder encoder = gpu->encoder;
  encoder.parameters.pool_sizes[POOL_SEARCHES] = 1;
  encoder.parameters.pool_sizes[POOL_PARTS] = 1;
  encoder.parameters.pool_sizes[POOL_TURNING] = 1;
  encoder.parameters.pool_sizes[POOL_ISLAND_WORDS] = 1;
  passes_record(&encoder, &everything);
  dispatch_groups(&encoder, KERNEL_SOLVE_SMALL_ISLANDS, (Range){0}, 1);
  dispatch_groups(&encoder, KERNEL_SWEEP_SKELETONS, (Range){SKELETON_MAX_JOINTS, 0}, 1);
  dispatch_groups(&encoder, KERNEL_CACHE_EXPORT, (Range){0}, 1);
  dispatch_groups(&encoder, KERNEL_CACHE_IMPORT, (Range){0}, 1);
  dispatch_groups(&encoder, KERNEL_RELOCATE_TILES, (Range){0}, 1);
  dispatch_groups(&encoder, KERNEL_RELOCATE_SHAPES, (Range){0}, 1);
  return command_buffer_finish(&gpu->commands, status);
}

static bool open_device(Gpu *gpu, Status *status) {
  DeviceConfig config = {.wanted = gpu->config.device,
                         .require_gpu = gpu->config.require_gpu,
                         .validate = gpu->config.validate,
                         .needs_raster = gpu->config.gatherer == GATHERER_RASTER};
  if (!device_init(&gpu->device, &config, status)) {
    return false;
  }
  snprintf(gpu->info.name, sizeof gpu->info.name, "%s", gpu->device.name);
  snprintf(gpu->info.driver, sizeof gpu->info.driver, "%s", gpu->device.driver);
  gpu->info.is_gpu = gpu->device.is_gpu;
  return true;
}

static bool create_store(Gpu *gpu, Status *status) {
  pools_init(&gpu->pools, &gpu->encoder, &gpu->device, &gpu->config);
  const Capacities *capacities = &gpu->pools.capacities;
  gpu->info.manifolds = gpu->pools.limits[POOL_MANIFOLDS];
  gpu->info.terrain_words = capacities->entries[CAPACITY_TERRAIN_WORDS];
  gpu->info.shape_words = capacities->entries[CAPACITY_SHAPE_WORDS];
  return store_init(&gpu->store, &gpu->device, capacities, status);
}

bool gpu_list_devices(FILE *out, Status *status) { return device_print_list(out, status); }

Gpu *gpu_create(const GpuConfig *config, Status *status) {
  Gpu *gpu = memory_zeroed(1, sizeof *gpu);
  gpu->config = *config;
  if (open_device(gpu, status) && create_store(gpu, status) &&
      pipelines_init(&gpu->pipelines, &gpu->store, config->gatherer, status) &&
      create_encoder(gpu, config, status) && warm_up(gpu, status) &&
      query_runner_init(&gpu->query_runner, &gpu->store, &gpu->pipelines.program, status) &&
      (gpu->device.has_lazy_pipelines || query_runner_warm_up(&gpu->query_runner, status))) {
    context_count_bytes(gpu);
    return gpu;
  }
  gpu_destroy(gpu);
  return NULL;
}

void gpu_destroy(Gpu *gpu) {
  if (gpu->device.handle != VK_NULL_HANDLE) {
    command_buffer_deinit(&gpu->commands);
    command_cache_deinit(&gpu->command_cache);
    gpu_timer_deinit(&gpu->encoder.pass_timer);
    query_runner_deinit(&gpu->query_runner);
    pipelines_deinit(&gpu->pipelines, &gpu->device);
    store_deinit(&gpu->store, &gpu->device);
  }
  device_deinit(&gpu->device);
  free(gpu);
}

bool gpu_set_functions(Gpu *gpu, const char *const *functions, uint32_t count, Status *status) {
  command_cache_forget(&gpu->command_cache);
  return pipelines_set_functions(&gpu->pipelines, functions, count, status) && warm_up(gpu, status);
}

const GpuInfo *gpu_info(const Gpu *gpu) { return &gpu->info; }

bool gpu_reserve(Gpu *gpu, Capacity capacity, uint32_t entries, Status *status) {
  bool ok = pools_reserve(&gpu->pools, capacity, entries, status);
  context_count_bytes(gpu);
  return ok;
}

const GpuTables *gpu_tables(const Gpu *gpu) { return &gpu->store.tables; }

const char *gpu_pass_name(Pass pass) {
  static const char *const names[PASS_COUNT] = {
      [PASS_UPLOAD] = "upload", [PASS_APPLY] = "apply",     [PASS_CULL] = "cull",
      [PASS_SEARCH] = "search", [PASS_ALLOT] = "allot",     [PASS_NARROW] = "narrow",
      [PASS_SENSE] = "sense",   [PASS_PREPARE] = "prepare", [PASS_COLOUR] = "colour",
      [PASS_SOLVE] = "solve",   [PASS_STEP] = "step",       [PASS_TRIGGERS] = "triggers",
      [PASS_PACK] = "pack",     [PASS_QUERY] = "query",     [PASS_READBACK] = "readback"};
  return names[pass];
}

void gpu_mark_dirty(Gpu *gpu, GpuTable table, uint32_t index) {
  TableMirror *mirror = &gpu->store.mirrors[table];
  if (index < mirror->first_dirty || mirror->end_dirty == 0) {
    mirror->first_dirty = index;
  }
  if (index >= mirror->end_dirty) {
    mirror->end_dirty = index + 1;
  }
}

static bool submit(Gpu *gpu, const GpuWork *work, GpuResult *result, Status *status) {
  if (work->commands > CROWD_COMMANDS) {
    dispatch_schedule_expect_crowd(&gpu->encoder.schedule);
  }
  if (!command_cache_run(&gpu->command_cache, &gpu->encoder, work, status)) {
    return false;
  }
  context_check_loops(gpu);
  const Counters *counters = store_counters(&gpu->store);
  const ReportHeader *head = store_host(&gpu->store, BUFFER_REPORT_HEADER);
  *result = (GpuResult){.reports = store_host(&gpu->store, BUFFER_REPORTS),
                        .crossings = head->crossings,
                        .report_count = counters->report_count,
                        .crossing_count = counters->crossings.count,
                        .dropped_pairs = counters->dropped_pairs,
                        .touching_pairs = counters->lists[LIST_TOUCHING].count,
                        .manifolds = counters->pools[POOL_MANIFOLDS].count,
                        .hash = counters->hash};
  if (work->stepped.count > 0) {
    gpu->pools.cache_entries += counters->cache_entries;
    pools_note_use(&gpu->pools, counters->pools);
    dispatch_schedule_update(&gpu->encoder.schedule, counters, gpu->device.constants);
    idle_skip_update(&gpu->idle_skip, counters);
  }
  return gpu_timer_read(&gpu->encoder.pass_timer, PASS_COUNT, result->pass_ms, status);
}

// Runs a tick until its pools are large enough, or can grow no more.
static bool step(Gpu *gpu, GpuWork work, GpuResult *result, Status *status) {
  if (!pools_prepare(&gpu->pools, &work, status)) {
    return false;
  }
  pools_set_parameters(&gpu->pools);
  while (submit(gpu, &work, result, status)) {
    Counters counters = *store_counters(&gpu->store);
    if (counters.overflowed == 0) {
      result->workloads =
          work.measured_worlds > 0 ? store_host(&gpu->store, BUFFER_WORKLOADS) : NULL;
      return true;
    }
    if (!pools_grow(&gpu->pools, counters.pools, status)) {
      return false;
    }
    if (!pools_set_parameters(&gpu->pools)) {
      *result = (GpuResult){.shortage = gpu->pools.shortage};
      return true;
    }
    work.staged = (Range){0};
    work.commands = work.explosions = work.joint_commands = 0;
  }
  return false;
}

bool gpu_run(Gpu *gpu, const GpuWork *work, GpuResult *result, Status *status) {
  if (!idle_skip_applies(&gpu->idle_skip, &gpu->store, work)) {
    uint64_t generation = gpu->store.table.generation;
    bool ok = work->stepped.count > 0 ? step(gpu, *work, result, status)
                                      : submit(gpu, work, result, status);
    if (gpu->store.table.generation != generation) {
      context_count_bytes(gpu);
    }
    return ok;
  }
  GpuWork reads_only = *work;
  reads_only.stepped = reads_only.swept = (Range){0};
  reads_only.measured_worlds = 0;
  *result = (GpuResult){0};
  bool reads = reads_only.packed + reads_only.readbacks + reads_only.hashed.count +
                   reads_only.queried_points >
               0;
  bool ok = !reads || submit(gpu, &reads_only, result, status);
  result->was_skipped = true;
  return ok;
}

const PackedBody *gpu_ring_bodies(const Gpu *gpu, uint32_t ring_slot) {
  return gpu->store.ring[ring_slot].mapped;
}
