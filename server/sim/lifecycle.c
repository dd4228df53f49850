#include "server/sim/lifecycle.h"

#include <stdlib.h>

#include "server/sim/compaction.h"
#include "server/sim/field.h"
#include "server/sim/joint.h"
#include "server/sim/terrain_edits.h"
#include "server/sim/tick/joint_islands.h"
#include "server/sim/trigger.h"

// Even a small store allows this many manifolds.
enum { LEAST_MANIFOLD_LIMIT = 1 << 16 };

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
  sim->compact = compaction_run_slice;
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
  for (uint32_t controller = CONTROLLER_NONE + 1; controller < CONTROLLER_COUNT; controller++) {
    controller_pool_init(&sim->controller_pools[controller], controller, pages);
  }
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
  for (uint32_t controller = 0; controller < CONTROLLER_COUNT; controller++) {
    controller_pool_deinit(&sim->controller_pools[controller]);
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

void world_reset(Sim *sim, World *world, bool everything) {
  body_clear_world(sim, world, everything);
  if (everything) {
    trigger_clear_world(sim, world);
  }
  while (everything && world->field_count > 0) {
    field_remove(sim, world, &world->fields[world->field_count - 1]);
  }
}

void world_destroy(Sim *sim, World *world) {
  body_clear_world(sim, world, true);
  joint_islands_free(&world->joint_islands);
  hash_map_free(&world->joints.indices);
  trigger_clear_world(sim, world);
  field_clear_world(sim, world);
  for (uint32_t i = 0; i < world->model_count; i++) {
    sim->model_users[world->models[i].index]--;
    collider_release(sim, world->models[i].collider);
    asset_release(world->models[i].definition);
  }
  if (world->terrain != NULL) {
    terrain_edits_clear(sim, world);
    terrain_release(sim, world->terrain);
  }
  sim->worlds[world->index] = NULL;
  hash_map_remove(&sim->world_indices, world->id);
  sim->world_count--;
  looks_deinit(&world->looks);
  free(world->models);
  free(world->pages);
  free(world->records);
  free(world);
}
