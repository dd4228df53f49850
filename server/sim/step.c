#include "sim/step.h"

#include "base/clock.h"
#include "sim/cost.h"
#include "sim/plan.h"

enum { CROSSINGS_PER_BODY = 4, LEAST_CROSSING_LIMIT = 1 << 20 };

// A world that is past a limit tries again with each of these. Bodies then meet nothing in a cell
// of the broad phase's grid that holds more.
static const uint32_t crowd_limits[] = {256, 16};

uint64_t step_crossing_limit(const Sim *sim) {
  uint64_t limit = (uint64_t)CROSSINGS_PER_BODY * sim->config.max_bodies;
  return limit > LEAST_CROSSING_LIMIT ? limit : LEAST_CROSSING_LIMIT;
}

static void keep_crossings(Sim *sim, const GpuResult *result) {
  uint64_t limit = step_crossing_limit(sim);
  for (const Crossing *it = result->crossings; it < result->crossings + result->crossing_count;
       it++) {
    if (++sim->worlds[it->world]->crossings <= limit) {
      *(Report *)bytes_extend(&sim->reports, sizeof(Report)) =
          (Report){it->world, it->kind, it->index, it->trigger, .fraction = it->fraction};
    }
  }
}

// Sweeps the pages of a tick past their triggers again, as many at a time as their crossings fit.
static bool sweep_in_pieces(Sim *sim, const GpuWork *tick, uint32_t crossings, Status *status) {
  Range left = tick->swept;
  uint32_t most = (uint32_t)((uint64_t)left.count * MAX_CROSSINGS / crossings * 3 / 4) + 1;
  while (left.count > 0) {
    GpuWork work = {.swept = {left.first, left.count < most ? left.count : most},
                    .trigger_groups = tick->trigger_groups};
    GpuResult result;
    if (!sim_submit(sim, work, &result, status)) {
      return false;
    }
    if (result.crossing_count > MAX_CROSSINGS) {
      most = work.swept.count / 2; // one page always fits
      continue;
    }
    keep_crossings(sim, &result);
    left = (Range){left.first + work.swept.count, left.count - work.swept.count};
    most *= result.crossing_count < MAX_CROSSINGS / 4 && most < left.count ? 2 : 1;
  }
  return true;
}

// Leaves the result in Sim.last_tick, where a shortage means that nothing was stepped.
static bool submit(Sim *sim, Range places, GpuWork work, Status *status) {
  GpuResult *result = &sim->last_tick;
  *result = (GpuResult){0};
  if (work.packed + work.stepped.count == 0) {
    return true;
  }
  uint64_t start_ns = clock_now_ns();
  if (!sim_submit(sim, work, result, status)) {
    return false;
  }
  cost_charge(sim, places, result, (double)(clock_now_ns() - start_ns) / NS_PER_SECOND);
  bytes_append(&sim->reports, result->reports, result->report_count * sizeof(Report));
  if (result->crossing_count > MAX_CROSSINGS) {
    return sweep_in_pieces(sim, &work, result->crossing_count, status);
  }
  keep_crossings(sim, result);
  return true;
}

// For a world that does not fit by itself. If leaving its crowds out is not enough, it stands
// still.
static bool step_short(Sim *sim, World *world, Status *status) {
  Shortfall *shortfall = &world->shortfall;
  snprintf(shortfall->limit, sizeof shortfall->limit, "%s", sim->last_tick.shortage);
  for (size_t i = 0; i < COUNT_OF(crowd_limits) && sim->last_tick.shortage != NULL; i++) {
    GpuWork work = plan_submission(sim, (Range){world->place, 1}, NULL);
    work.crowd_limit = crowd_limits[i];
    if (!submit(sim, (Range){world->place, 1}, work, status)) {
      return false;
    }
  }
  shortfall->stood_still = sim->last_tick.shortage != NULL;
  shortfall->dropped_pairs = shortfall->stood_still ? 0 : sim->last_tick.dropped_pairs;
  return true;
}

// Narrows a range of places to its first and last due world.
static Range trim_to_due(const Sim *sim, Range places) {
  World *const *worlds = sim->worlds;
  uint32_t end = places.first + places.count;
  while (places.first < end && (worlds[places.first] == NULL || !worlds[places.first]->due)) {
    places.first++;
  }
  while (places.first < end && (worlds[end - 1] == NULL || !worlds[end - 1]->due)) {
    end--;
  }
  return (Range){places.first, end - places.first};
}

// Halves the places until their worlds fit.
// NOLINTNEXTLINE(misc-no-recursion): at most 17 deep, for 65,536 worlds
static bool step_places(Sim *sim, Range places, Status *status) {
  places = trim_to_due(sim, places);
  if (!submit(sim, places, plan_submission(sim, places, NULL), status)) {
    return false;
  }
  if (sim->last_tick.shortage == NULL) {
    return true;
  }
  uint32_t half = places.count / 2;
  return half == 0
             ? step_short(sim, sim->worlds[places.first], status)
             : step_places(sim, (Range){places.first, half}, status) &&
                   step_places(sim, (Range){places.first + half, places.count - half}, status);
}

// A world that fell short in its last tick is likely to again, so it goes alone from the start.
static bool step_apart(Sim *sim, Status *status) {
  uint32_t first = 0;
  for (uint32_t place = 0; place < sim->world_end; place++) {
    World *world = sim->worlds[place];
    if (world != NULL && world->due && world_fell_short(world)) {
      world->shortfall = (Shortfall){0};
      if (!step_places(sim, (Range){first, place - first}, status) ||
          !step_places(sim, (Range){place, 1}, status)) {
        return false;
      }
      first = place + 1;
    }
  }
  return step_places(sim, (Range){first, sim->world_end - first}, status);
}

static bool read_back_after(Sim *sim, Range places, Frame *frame, uint32_t inspections,
                            Status *status) {
  GpuWork work = plan_submission(sim, places, frame);
  work.inspections = inspections;
  return submit(sim, places, work, status);
}

bool step_due_worlds(Sim *sim, Frame *frame, uint32_t inspections, Status *status) {
  bool may_fit = true;
  sim->reports.size = 0;
  for (uint32_t place = 0; place < sim->world_end; place++) {
    World *world = sim->worlds[place];
    if (world != NULL && world->due) {
      world->crossings = 0;
      may_fit = may_fit && !world_fell_short(world);
    }
  }
  if (may_fit && !read_back_after(sim, (Range){0, sim->world_end}, frame, inspections, status)) {
    return false;
  }
  return (may_fit && sim->last_tick.shortage == NULL) ||
         (step_apart(sim, status) && read_back_after(sim, (Range){0}, frame, inspections, status));
}
