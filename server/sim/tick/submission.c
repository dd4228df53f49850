#include "server/sim/tick/submission.h"

#include "server/sim/tick/cost.h"
#include "server/sim/tick/joint_list.h"

// Appends to the page table the pages of each world that matches both `wanted` (is read back) and
// `stepped`.
static void list_worlds(Sim *sim, Range worlds, Frame *frame, bool wanted, bool stepped,
                        uint32_t *count) {
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    const World *world = sim->worlds[world_index];
    if (world == NULL || (world->wanted && frame != NULL) != wanted ||
        (world->due && world_index - worlds.first < worlds.count) != stepped) {
      continue;
    }
    uint32_t first = *count;
    world_list_pages(sim, world, count);
    if (wanted) {
      frame->worlds[world_index].packed_count = (*count - first) * PAGE_SLOTS;
      frame->worlds[world_index].packed_bodies =
          gpu_ring_bodies(sim->gpu, frame->ring_slot) + (size_t)first * PAGE_SLOTS;
    }
  }
}

static void add_world_features(const Sim *sim, const World *world, GpuWork *work) {
  work->has_sleep = work->has_sleep || world->sleeps;
  work->has_non_box = work->has_non_box || world->non_box_count > 0;
  work->has_round = work->has_round || world->round_count > 0;
  work->has_extended = work->has_extended || world->extended_count > 0;
  work->has_compounds = work->has_compounds || world->compound_count > 0;
  for (uint32_t controller = CONTROLLER_NONE + 1; controller < CONTROLLER_COUNT; controller++) {
    uint32_t bit = world->controlled_counts[controller] > 0 ? 1U << controller : 0;
    work->controllers |= bit;
    work->controllers_with_detail |= world->detail_distance > 0 ? bit : 0;
    work->controllers_with_floors |= world->floor_count > 0 ? bit : 0;
  }
  work->has_solid_fields = work->has_solid_fields || world->has_solid_fields;
  work->has_bounce = work->has_bounce || world->bouncing_count > 0;
  work->has_seams = work->has_seams || world->fixed_box_count > 1;
  work->has_levels = work->has_levels || world->level_count > 0;
  work->has_thresholds = work->has_thresholds || world->has_thresholds;
  uint32_t groups = world->trigger_count > 0 ? sim->tables->worlds[world->index].trigger_groups : 0;
  work->trigger_groups = groups > work->trigger_groups ? groups : work->trigger_groups;
}

// The worlds are listed as read back only, then both, then stepped only. So the pages to pack and
// the pages to step are each one run of the table.
GpuWork submission_plan(Sim *sim, Range worlds, Frame *frame) {
  GpuWork work = {.ring_slot = frame ? frame->ring_slot : 0,
                  .joints = joint_list_write(sim, worlds, true)};
  uint32_t count = 0;
  list_worlds(sim, worlds, frame, true, false, &count);
  work.stepped.first = count;
  list_worlds(sim, worlds, frame, true, true, &count);
  work.packed = count;
  list_worlds(sim, worlds, frame, false, true, &count);
  work.stepped.count = count - work.stepped.first;
  work.swept = work.stepped;
  work.measured_worlds = cost_count_measured_worlds(sim, worlds);
  for (uint32_t world_index = worlds.first; world_index < worlds.first + worlds.count;
       world_index++) {
    if (sim->worlds[world_index] != NULL && sim->worlds[world_index]->due) {
      add_world_features(sim, sim->worlds[world_index], &work);
    }
  }
  return work;
}
