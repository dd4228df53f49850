#include "server/sim/sim.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "server/sim/field.h"
#include "server/sim/joint.h"

// Even a small store allows this many manifolds.
enum { LEAST_MANIFOLD_LIMIT = 1 << 16 };

SimConfig sim_config_defaults(void) {
  return (SimConfig){.gatherer = GATHERER_COMPUTE,
                     .tick_rate = 60,
                     .max_step_seconds = 0.005,
                     .max_bodies = 131072,
                     .max_worlds = 1024,
                     .max_joints = 131072,
                     .terrain_mib = 512,
                     .shape_mib = 256,
                     .contacts_per_body = 128};
}

uint32_t sim_substeps(const SimConfig *config) {
  // A step given to a few digits, like 0.004166 for 1/240, means the count that it is nearest to.
  return (uint32_t)ceil(0.999 / (config->tick_rate * config->max_step_seconds));
}

Sim *sim_create(const SimConfig *config, Status *status) {
  uint32_t substeps = sim_substeps(config);
  // Each world may leave one page part empty.
  uint32_t pages = config->max_bodies / PAGE_SLOTS + config->max_worlds;
  uint64_t manifolds = (uint64_t)config->contacts_per_body * config->max_bodies;
  manifolds = manifolds > LEAST_MANIFOLD_LIMIT ? manifolds : LEAST_MANIFOLD_LIMIT;
  Gpu *gpu = gpu_create(&(GpuConfig){.device = config->device,
                                     .require_gpu = config->require_gpu,
                                     .validate = config->validate,
                                     .gatherer = config->gatherer,
                                     .pages = pages,
                                     .worlds = config->max_worlds,
                                     .models = SIM_MAX_MODELS,
                                     .joints = config->max_joints,
                                     .readbacks = SIM_MAX_READBACKS + config->max_driven_bodies,
                                     .terrain_bytes = (uint64_t)config->terrain_mib << 20U,
                                     .shape_bytes = (uint64_t)config->shape_mib << 20U,
                                     .manifolds = manifolds,
                                     .tick_seconds = 1.0f / (float)config->tick_rate,
                                     .substeps = substeps},
                        status);
  if (gpu == NULL) {
    return NULL;
  }
  ThreadPool *thread_pool = thread_pool_create(SIM_THREADS, status);
  if (thread_pool == NULL) {
    gpu_destroy(gpu);
    return NULL;
  }
  Sim *sim = memory_zeroed(1, sizeof *sim);
  sim->thread_pool = thread_pool;
  sim->config = *config;
  sim->substeps = substeps;
  sim->substep_seconds = 1.0f / (float)(config->tick_rate * substeps);
  sim->gpu = gpu;
  sim->tables = gpu_tables(gpu);
  const GpuInfo *info = gpu_info(gpu);
  sim->terrain_pool.words = info->terrain_words;
  sim->shape_pool.words = info->shape_words;
  sim->field_index.words = FIELD_INDEX_WORDS;
  sim->tables->fields[DEFAULT_TERRAIN_FIELD] = field_default_for_terrain();
  gpu_mark_dirty(gpu, GPU_TABLE_FIELDS, DEFAULT_TERRAIN_FIELD);
  for (uint16_t index = GPU_MAX_FIELDS - 1; index > DEFAULT_TERRAIN_FIELD; index--) {
    sim->free_fields[sim->free_field_count++] = index;
  }
  sim->worlds = memory_zeroed(config->max_worlds, sizeof(World *));
  sim->slot_commands = memory_zeroed((size_t)pages * PAGE_SLOTS, sizeof *sim->slot_commands);
  sim->submission = 1;
  sim->last_joint_submissions =
      memory_zeroed(config->max_worlds, sizeof *sim->last_joint_submissions);
  sim->joint_commands = memory_zeroed(config->max_joints, sizeof *sim->joint_commands);
  sim->joints = memory_zeroed(config->max_joints, sizeof *sim->joints);
  sim->joint_indices.size = config->max_joints;
  sim->trigger_indices.size = MAX_TRIGGERS;
  sim->free_pages = memory_zeroed(pages, sizeof *sim->free_pages);
  while (pages > 0) {
    sim->free_pages[sim->free_page_count++] = --pages;
  }
  sim->frames = memory_zeroed(GPU_RING_SLOTS, sizeof *sim->frames);
  for (uint32_t slot = 0; slot < GPU_RING_SLOTS; slot++) {
    sim->frames[slot].ring_slot = slot;
    sim->frames[slot].worlds = memory_zeroed(config->max_worlds, sizeof(FrameWorld));
  }
  return sim;
}

void sim_clear(Sim *sim) {
  for (uint32_t index = 0; index < sim->world_end; index++) {
    if (sim->worlds[index] != NULL) {
      world_destroy(sim, sim->worlds[index]);
    }
  }
}

void sim_destroy(Sim *sim) {
  sim_clear(sim);
  for (uint32_t slot = 0; slot < GPU_RING_SLOTS; slot++) {
    free(sim->frames[slot].worlds);
    bytes_free(&sim->frames[slot].driven_bodies);
    bytes_free(&sim->frames[slot].visibilities);
    bytes_free(&sim->frames[slot].owned_in_fog);
  }
  checkpoint_staging_destroy(sim->checkpoint_staging);
  gpu_destroy(sim->gpu);
  thread_pool_destroy(sim->thread_pool);
  bytes_free(&sim->driven_bodies);
  bytes_free(&sim->reports);
  bytes_free(&sim->shape_allocations);
  bytes_free(&sim->joint_indices.free_list);
  bytes_free(&sim->trigger_indices.free_list);
  hash_map_free(&sim->world_indices);
  free(sim->joints);
  free(sim->joint_commands);
  free(sim->last_joint_submissions);
  free(sim->frames);
  free(sim->free_pages);
  free(sim->slot_commands);
  free(sim->worlds);
  free(sim);
}

bool sim_check_room(const RangeAllocator *pool, const char *thing, uint32_t words,
                    uint32_t mib_asked, Status *status) {
  if (words <= range_allocator_free_words(pool)) {
    return true;
  }
  char setting[32];
  snprintf(setting, sizeof setting, "--%s-mib", thing);
  bool capped = pool->words < (uint64_t)mib_asked << 18U;
  return status_fail(status, STATUS_FULL, "",
                     "this %s needs %.1f MiB, and %.1f of %.0f are in use (%s)", thing,
                     words / 0x1p18, pool->words_used / 0x1p18, pool->words / 0x1p18,
                     capped ? "this device binds no more" : setting);
}

bool sim_submit(Sim *sim, GpuWork work, GpuResult *result, Status *status) {
  sim->query_bvh_world = 0;
  work.commands = sim->staged.commands;
  work.explosions = sim->staged.explosions;
  work.joint_commands = sim->staged.joint_commands;
  work.slot_end = sim->page_end * PAGE_SLOTS;
  sim->staged = (GpuWork){0};
  sim->submission++;
  if (sim->failure.code == STATUS_OK && gpu_run(sim->gpu, &work, result, &sim->failure)) {
    return true;
  }
  *status = sim->failure;
  return false;
}

bool sim_open_checkpoint_staging(Sim *sim, Status *status) {
  sim->checkpoint_staging = sim->checkpoint_staging != NULL
                                ? sim->checkpoint_staging
                                : checkpoint_staging_create(sim->gpu, status);
  return sim->checkpoint_staging != NULL;
}

static bool check_device(const Sim *sim, Status *status) {
  if (sim->failure.code != STATUS_OK) {
    *status = sim->failure;
  }
  return sim->failure.code == STATUS_OK;
}

static bool transfer_checkpoint(Sim *sim,
                                bool (*transfer)(CheckpointStaging *, CheckpointExtent, Status *),
                                Status *status) {
  GpuResult unused;
  if (sim_submit(sim, (GpuWork){0}, &unused, status)) {
    transfer(sim->checkpoint_staging,
             (CheckpointExtent){sim->page_end * PAGE_SLOTS, sim->joint_indices.end}, &sim->failure);
  }
  return check_device(sim, status);
}

bool sim_capture_checkpoint(Sim *sim, Status *status) {
  return check_device(sim, status) && checkpoint_staging_reserve(sim->checkpoint_staging, status) &&
         transfer_checkpoint(sim, checkpoint_staging_capture, status);
}

bool sim_fetch_checkpoint(Sim *sim, bool *is_complete, Status *status) {
  if (sim->failure.code == STATUS_OK) {
    checkpoint_staging_fetch(sim->checkpoint_staging, is_complete, &sim->failure);
  }
  return check_device(sim, status);
}

bool sim_restore_checkpoint(Sim *sim, Status *status) {
  bool ok = transfer_checkpoint(sim, checkpoint_staging_restore, status);
  // The upload tells the idle skip that the bodies have changed.
  gpu_mark_dirty(sim->gpu, GPU_TABLE_CONTROLS, 0);
  return ok;
}
