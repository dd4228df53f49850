#include "gpu/gpu.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "gpu/idle_skip.h"
#include "gpu/pools.h"
#include "gpu/query_passes.h"
#include "gpu/relocator.h"
#include "gpu/vulkan/command_cache.h"
#include "platform/log.h"

enum { CROWD_COMMANDS = 1024, PARTS_TICKS = 120 };

struct Gpu {
  GpuConfig config;
  GpuInfo info;
  Device device;
  Store store;
  Pools pools;
  Pipelines pipelines;
  CommandBuffer commands;
  Encoder encoder;
  CommandCache command_cache;
  IdleSkip idle_skip;
  QueryRunner query_runner;
  Relocator relocator;
  bool has_logged_cut_loop;
};

// Tells the kernels how much of each pool a tick may use. Returns whether any is more than before.
static bool set_pool_sizes(Gpu *gpu) {
  Parameters *parameters = &gpu->encoder.parameters;
  Capacities usable = gpu->pools.capacities;
  uint32_t scheduled =
      dispatch_schedule_max_manifolds(&gpu->encoder.schedule, gpu->device.constants);
  if (usable.pools[POOL_MANIFOLDS] > scheduled) {
    usable.pools[POOL_MANIFOLDS] = scheduled;
  }
  // Most ticks split no job into parts. With an empty pool they leave the parts' kernels out, and a
  // tick that does split a job overflows and runs again.
  if (gpu->pools.parts_ticks == 0) {
    usable.pools[POOL_PARTS] = 0;
  }
  bool has_grown = false;
  for (uint32_t pool = 0; pool < POOL_COUNT; pool++) {
    has_grown = has_grown || usable.pools[pool] > parameters->pool_sizes[pool];
    parameters->pool_sizes[pool] = usable.pools[pool];
  }
  return has_grown;
}

static bool create_encoder(Gpu *gpu, const GpuConfig *config, Status *status) {
  gpu->encoder = (Encoder){.commands = &gpu->commands,
                           .pipelines = &gpu->pipelines,
                           .store = &gpu->store,
                           .is_serial = config->validate,
                           .parameters = {.tick_seconds = config->tick_seconds,
                                          .substeps = config->substeps,
                                          .slot_count = config->pages * PAGE_SLOTS,
                                          .cache_size = gpu->pools.capacities.cache}};
  set_pool_sizes(gpu);
  return command_buffer_init(&gpu->commands, gpu->device.handle, gpu->device.queue, status) &&
         command_cache_init(&gpu->command_cache, &gpu->device, status) &&
         gpu_timer_init(&gpu->encoder.pass_timer, &gpu->device, PASS_COUNT, status);
}

// lavapipe compiles a kernel at its first dispatch, which must not fall in a client's tick. So the
// first submission clears the store and runs every kernel over an empty page.
static bool warm_up(Gpu *gpu, Status *status) {
  if (!command_buffer_begin(&gpu->commands, status)) {
    return false;
  }
  for (GpuTable table = 0; table < GPU_TABLE_COUNT; table++) {
    gpu_mark_dirty(gpu, table, 0);
  }
  gpu_mark_dirty(gpu, GPU_TABLE_JOINT_WORDS, 2 * JOINT_ISLAND_WORDS);
  passes_record_clear(&gpu->encoder);
  GpuWork everything = {.commands = 1,
                        .explosions = 1,
                        .slot_end = 1,
                        .joint_commands = 1,
                        .stepped = {0, 1},
                        .has_wheels = true,
                        .has_hovers = true,
                        .has_sleep = true,
                        .has_non_box = true,
                        .has_detail = true,
                        .has_solid_fields = true,
                        .has_levels = true,
                        .has_hover_floors = true,
                        .has_thresholds = true,
                        .joints = {1, 1, 1},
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
  passes_record(&encoder, &everything);
  dispatch_groups(&encoder, KERNEL_CACHE_EXPORT, (Range){0}, 1);
  dispatch_groups(&encoder, KERNEL_CACHE_IMPORT, (Range){0}, 1);
  return command_buffer_finish(&gpu->commands, status);
}

static bool create_store(Gpu *gpu, Status *status) {
  pools_init(&gpu->pools, &gpu->device, &gpu->config);
  gpu->info.manifolds = gpu->pools.limits[POOL_MANIFOLDS];
  return store_init(&gpu->store, &gpu->device, &gpu->config, &gpu->pools.capacities, &gpu->info,
                    status);
}

Gpu *gpu_create(const GpuConfig *config, Status *status) {
  Gpu *gpu = memory_zeroed(1, sizeof *gpu);
  gpu->config = *config;
  if (device_init(&gpu->device, config, &gpu->info, status) && create_store(gpu, status) &&
      pipelines_init(&gpu->pipelines, &gpu->device, &gpu->store, config->gatherer, status) &&
      create_encoder(gpu, config, status) && warm_up(gpu, status) &&
      query_runner_init(&gpu->query_runner, &gpu->device, &gpu->store, config->pages, &gpu->info,
                        status) &&
      query_runner_warm_up(&gpu->query_runner, status) &&
      relocator_init(&gpu->relocator, &gpu->device, &gpu->store, status)) {
    gpu_count_bytes(gpu, (int64_t)gpu->relocator.scratch.allocated);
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
    query_runner_deinit(&gpu->query_runner, &gpu->device);
    relocator_deinit(&gpu->relocator, &gpu->device);
    pipelines_deinit(&gpu->pipelines, &gpu->device);
    store_deinit(&gpu->store, &gpu->device);
  }
  device_deinit(&gpu->device);
  free(gpu);
}

bool gpu_set_functions(Gpu *gpu, const char *const *functions, uint32_t count, Status *status) {
  command_cache_forget(&gpu->command_cache);
  return pipelines_set_functions(&gpu->pipelines, &gpu->device, functions, count, status) &&
         warm_up(gpu, status);
}

const GpuInfo *gpu_info(const Gpu *gpu) { return &gpu->info; }

const GpuConfig *gpu_config(const Gpu *gpu) { return &gpu->config; }

const Device *gpu_device(const Gpu *gpu) { return &gpu->device; }

const Store *gpu_store(const Gpu *gpu) { return &gpu->store; }

Encoder *gpu_encoder(Gpu *gpu) { return &gpu->encoder; }

CommandBuffer *gpu_command_buffer(Gpu *gpu) { return &gpu->commands; }

Pools *gpu_pools(Gpu *gpu) { return &gpu->pools; }

Relocator *gpu_relocator(Gpu *gpu) { return &gpu->relocator; }

void gpu_count_bytes(Gpu *gpu, int64_t bytes) { gpu->info.device_bytes += (uint64_t)bytes; }

bool gpu_resize_store(Gpu *gpu, const Capacities *capacities, Status *status) {
  const Device *device = &gpu->device;
  Buffer replaced[BINDING_COUNT] = {0};
  bool ok = store_grow(&gpu->store, device, &gpu->config, capacities, replaced, status);
  bool has_replaced = false;
  for (uint32_t i = 0; i < BINDING_COUNT; i++) {
    has_replaced = has_replaced || replaced[i].handle != VK_NULL_HANDLE;
  }
  if (has_replaced) {
    vkQueueWaitIdle(device->queue.handle);
    command_cache_forget(&gpu->command_cache);
    // Only a lack of host memory makes these fail, and no kernel could run without them.
    if (!descriptor_set_update(&gpu->pipelines.program.descriptors, device, gpu->store.buffers,
                               status) ||
        !query_runner_rebind(&gpu->query_runner, device, &gpu->store, status)) {
      log_error("the store cannot grow, so the process is ending: %s", status->message);
      _Exit(EXIT_FAILURE);
    }
  }
  for (uint32_t i = 0; i < BINDING_COUNT; i++) {
    if (replaced[i].memory != VK_NULL_HANDLE && replaced[i].mapped == NULL) {
      gpu_count_bytes(gpu, (int64_t)(gpu->store.buffers[i].allocated - replaced[i].allocated));
    }
    buffer_deinit(&replaced[i], device);
  }
  gpu->encoder.parameters.cache_size = ok ? capacities->cache : gpu->encoder.parameters.cache_size;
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

// See shaders/kernels/common/loop_cap.glsl. A cut loop is a bug of ours, so under validation it
// ends the process.
static void check_loops(Gpu *gpu) {
  ReportHeader *head = gpu->store.buffers[BINDING_REPORTS].mapped;
  if (head->has_cut_loop != 0 && !gpu->has_logged_cut_loop) {
    gpu->has_logged_cut_loop = true;
    log_error("%s has cut a kernel's loop short, so some result is wrong; please report this scene",
              gpu->info.name);
    if (gpu->config.validate) {
      abort();
    }
  }
}

static bool submit(Gpu *gpu, const GpuWork *work, GpuResult *result, Status *status) {
  if (work->commands > CROWD_COMMANDS) {
    dispatch_schedule_expect_crowd(&gpu->encoder.schedule);
  }
  if (!command_cache_run(&gpu->command_cache, &gpu->encoder, work, status)) {
    return false;
  }
  check_loops(gpu);
  const Counters *counters = store_counters(&gpu->store);
  ReportHeader *head = gpu->store.buffers[BINDING_REPORTS].mapped;
  *result = (GpuResult){.reports = (Report *)(head + 1),
                        .crossings = head->crossings,
                        .report_count = counters->report_count,
                        .crossing_count = counters->crossings.count,
                        .dropped_pairs = counters->dropped_pairs,
                        .touching_pairs = counters->lists[LIST_TOUCHING].count,
                        .manifolds = counters->pools[POOL_MANIFOLDS].count,
                        .hash = counters->hash};
  if (work->stepped.count > 0) {
    gpu->pools.cache_entries += counters->cache_entries;
    gpu->pools.parts_ticks -= gpu->pools.parts_ticks > 0;
    if (counters->pools[POOL_PARTS].count > 0) {
      gpu->pools.parts_ticks = PARTS_TICKS;
    }
    dispatch_schedule_update(&gpu->encoder.schedule, counters, gpu->device.constants);
    idle_skip_update(&gpu->idle_skip, counters);
  }
  return gpu_timer_read(&gpu->encoder.pass_timer, PASS_COUNT, result->pass_ms, status);
}

// Runs a tick until its pools are large enough, or can grow no more.
static bool step(Gpu *gpu, GpuWork work, GpuResult *result, Status *status) {
  if (!pools_prepare(gpu, &work, status)) {
    return false;
  }
  set_pool_sizes(gpu);
  while (submit(gpu, &work, result, status)) {
    Counters counters = *store_counters(&gpu->store);
    if (counters.overflowed == 0) {
      result->workloads = work.measured_worlds > 0
                              ? (const WorldWorkload *)(store_counters(&gpu->store) + 1)
                              : NULL;
      return true;
    }
    if (!pools_grow(gpu, counters.pools, status)) {
      return false;
    }
    if (!set_pool_sizes(gpu)) {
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
    return work->stepped.count > 0 ? step(gpu, *work, result, status)
                                   : submit(gpu, work, result, status);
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

QueryExchange *gpu_query_exchange(const Gpu *gpu) { return gpu->query_runner.on_host.mapped; }

void *gpu_query_rows(const Gpu *gpu) { return gpu->query_runner.rows.mapped; }

bool gpu_prepare_query(Gpu *gpu, bool builds_bvh, Status *status) {
  return query_runner_prepare(&gpu->query_runner, builds_bvh, status);
}

bool gpu_run_query(Gpu *gpu, Status *status) {
  bool ok = query_runner_run(&gpu->query_runner, status);
  check_loops(gpu);
  return ok;
}

const PackedBody *gpu_ring_bodies(const Gpu *gpu, uint32_t ring_slot) {
  return gpu->store.buffers[BUFFER_RING + ring_slot].mapped;
}
