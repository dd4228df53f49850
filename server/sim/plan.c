#include "sim/plan.h"

#include "sim/cost.h"
#include "sim/rigs.h"

// Appends to the page table the worlds that are to be read back or not, and stepped or not.
static void list_worlds(Sim *sim, Range places, Frame *frame, bool wanted, bool stepped,
                        uint32_t *count) {
  for (uint32_t place = 0; place < sim->world_end; place++) {
    const World *world = sim->worlds[place];
    if (world == NULL || (world->wanted && frame != NULL) != wanted ||
        (world->due && place - places.first < places.count) != stepped) {
      continue;
    }
    uint32_t first = *count;
    world_list_pages(sim, world, count);
    if (wanted) {
      frame->sections[place].pose_count = (*count - first) * PAGE_SLOTS;
      frame->sections[place].poses =
          gpu_ring_poses(sim->gpu, frame->ring_slot) + (size_t)first * PAGE_SLOTS;
    }
  }
}

static void add_needs(const Sim *sim, const World *world, GpuWork *work) {
  work->has_sleep = work->has_sleep || world->sleeps;
  work->has_unboxy = work->has_unboxy || world->unboxy_count > 0;
  work->has_wheels = work->has_wheels || world->wheeled_count > 0;
  work->has_hovers = work->has_hovers || world->hover_count > 0;
  work->has_detail = work->has_detail || (world->hover_count > 0 && world->detail_distance > 0);
  work->has_solid_fields = work->has_solid_fields || world->has_solid_fields;
  work->has_bounce = work->has_bounce || world->bouncing_count > 0;
  work->has_seams = work->has_seams || world->fixed_box_count > 1;
  work->has_levels = work->has_levels || world->level_count > 0;
  work->has_hover_floors =
      work->has_hover_floors || (world->hover_count > 0 && world->floor_count > 0);
  work->has_thresholds = work->has_thresholds || world->has_thresholds;
  uint32_t groups = world->trigger_count > 0 ? sim->tables->worlds[world->place].trigger_groups : 0;
  work->trigger_groups = groups > work->trigger_groups ? groups : work->trigger_groups;
}

// In this order, the pages to pack and the pages to step are each one run of the table.
GpuWork plan_submission(Sim *sim, Range places, Frame *frame) {
  GpuWork work = {.ring_slot = frame ? frame->ring_slot : 0,
                  .joints = rigs_plan(sim, places, true)};
  uint32_t count = 0;
  list_worlds(sim, places, frame, true, false, &count);
  work.stepped.first = count;
  list_worlds(sim, places, frame, true, true, &count);
  work.packed = count;
  list_worlds(sim, places, frame, false, true, &count);
  work.stepped.count = count - work.stepped.first;
  work.swept = work.stepped;
  work.tallied_worlds = cost_plan(sim, places);
  for (uint32_t place = places.first; place < places.first + places.count; place++) {
    if (sim->worlds[place] != NULL && sim->worlds[place]->due) {
      add_needs(sim, sim->worlds[place], &work);
    }
  }
  return work;
}
