#include "server/sim/sim.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

static_assert(SIM_MAX_MODELS <= 1U << REF_MODEL_BITS, "a controller ref holds any model's index");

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

bool sim_reserve_words(Sim *sim, RangeAllocator *pool, Allocation *allocation, uint32_t words) {
  if (range_allocator_reserve(pool, allocation, words)) {
    return true;
  }
  sim->compact(sim, pool, words);
  return range_allocator_reserve(pool, allocation, words);
}

void sim_reserve_words_now(Sim *sim, RangeAllocator *pool, Allocation *allocation, uint32_t words) {
  while (!sim_reserve_words(sim, pool, allocation, words)) {
  }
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
  gpu_mark_dirty(sim->gpu, GPU_TABLE_PAGES, 0);
  return ok;
}
