#include "server/sim/tick/step.h"

#include "platform/clock.h"
#include "server/sim/tick/cost.h"
#include "server/sim/tick/submission.h"

enum { CROSSINGS_PER_BODY = 4, LEAST_CROSSING_LIMIT = 1 << 20 };

// A world that is past a limit tries again with each of these crowd limits. Bodies then collide
// with nothing in a broad-phase cell that holds more bodies than the limit.
static const uint32_t crowd_limits[] = {256, 16};

uint64_t step_crossing_limit(const Sim *sim) {
  uint64_t limit = (uint64_t)CROSSINGS_PER_BODY * sim->config.max_bodies;
  return limit > LEAST_CROSSING_LIMIT ? limit : LEAST_CROSSING_LIMIT;
}

static void keep_crossings(Sim *sim, const GpuResult *result) {
  uint64_t limit = step_crossing_limit(sim);
  for (const Crossing *crossing = result->crossings;
       crossing < result->crossings + result->crossing_count; crossing++) {
    if (++sim->worlds[crossing->world]->crossings <= limit) {
      *(Report *)bytes_extend(&sim->reports, sizeof(Report)) =
          (Report){crossing->world, crossing->kind, crossing->index, crossing->trigger,
                   .fraction = crossing->fraction};
    }
  }
}

// Runs a tick's trigger pass again, over as many pages at a time as their crossings fit the buffer.
static bool sweep_in_pieces(Sim *sim, const GpuWork *tick, uint32_t crossings, Status *status) {
  Range left = tick->swept;
  uint32_t max_pages = (uint32_t)((uint64_t)left.count * MAX_CROSSINGS / crossings * 3 / 4) + 1;
  while (left.count > 0) {
    GpuWork work = {.swept = {left.first, left.count < max_pages ? left.count : max_pages},
                    .trigger_groups = tick->trigger_groups,
                    .has_extended = tick->has_extended};
    GpuResult result;
    if (!sim_submit(sim, work, &result, status)) {
      return false;
    }
    if (result.crossing_count > MAX_CROSSINGS) {
      max_pages = work.swept.count / 2; // One page always fits.
      continue;
    }
    keep_crossings(sim, &result);
    left = (Range){left.first + work.swept.count, left.count - work.swept.count};
    max_pages *= result.crossing_count < MAX_CROSSINGS / 4 && max_pages < left.count ? 2 : 1;
  }
  return true;
}

// Leaves the result in Sim.last_tick, where a shortage means that nothing was stepped.
static bool submit(Sim *sim, Range range, GpuWork work, Status *status) {
  GpuResult *result = &sim->last_tick;
  *result = (GpuResult){0};
  if (work.packed + work.stepped.count == 0) {
    return true;
  }
  if (work.joints.lacks_room) {
    result->shortage = "the memory for solving joints";
    return true;
  }
  uint64_t start_ns = clock_now_ns();
  if (!sim_submit(sim, work, result, status)) {
    return false;
  }
  cost_charge(sim, range, result, (double)(clock_now_ns() - start_ns) / NS_PER_SECOND);
  bytes_append(&sim->reports, result->reports, result->report_count * sizeof(Report));
  if (result->crossing_count > MAX_CROSSINGS) {
    return sweep_in_pieces(sim, &work, result->crossing_count, status);
  }
  keep_crossings(sim, result);
  return true;
}

// Steps a world that does not fit by itself. If leaving out its crowded cells is not enough, the
// world stands still.
static bool step_with_shortfall(Sim *sim, World *world, Status *status) {
  Shortfall *shortfall = &world->shortfall;
  snprintf(shortfall->limit, sizeof shortfall->limit, "%s", sim->last_tick.shortage);
  for (size_t i = 0; i < COUNT_OF(crowd_limits) && sim->last_tick.shortage != NULL; i++) {
    GpuWork work = submission_plan(sim, (Range){world->index, 1}, NULL);
    work.crowd_limit = crowd_limits[i];
    if (!submit(sim, (Range){world->index, 1}, work, status)) {
      return false;
    }
  }
  shortfall->stood_still = sim->last_tick.shortage != NULL;
  shortfall->dropped_pairs = shortfall->stood_still ? 0 : sim->last_tick.dropped_pairs;
  return true;
}

// Narrows a range of world indices to its first and last due world.
static Range trim_to_due(const Sim *sim, Range range) {
  World *const *worlds = sim->worlds;
  uint32_t end = range.first + range.count;
  while (range.first < end && (worlds[range.first] == NULL || !worlds[range.first]->due)) {
    range.first++;
  }
  while (range.first < end && (worlds[end - 1] == NULL || !worlds[end - 1]->due)) {
    end--;
  }
  return (Range){range.first, end - range.first};
}

// Halves the range until its worlds fit.
// NOLINTNEXTLINE(misc-no-recursion): at most 17 deep, for 65,536 worlds
static bool step_range(Sim *sim, Range range, Status *status) {
  range = trim_to_due(sim, range);
  if (!submit(sim, range, submission_plan(sim, range, NULL), status)) {
    return false;
  }
  if (sim->last_tick.shortage == NULL) {
    return true;
  }
  uint32_t half = range.count / 2;
  return half == 0 ? step_with_shortfall(sim, sim->worlds[range.first], status)
                   : step_range(sim, (Range){range.first, half}, status) &&
                         step_range(sim, (Range){range.first + half, range.count - half}, status);
}

// A world that had a shortfall in its last tick is likely to have one again, so it is stepped alone
// from the start.
static bool step_separately(Sim *sim, Status *status) {
  uint32_t first = 0;
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    World *world = sim->worlds[world_index];
    if (world != NULL && world->due && world_fell_short(world)) {
      world->shortfall = (Shortfall){0};
      if (!step_range(sim, (Range){first, world_index - first}, status) ||
          !step_range(sim, (Range){world_index, 1}, status)) {
        return false;
      }
      first = world_index + 1;
    }
  }
  return step_range(sim, (Range){first, sim->world_end - first}, status);
}

static bool step_and_read_back(Sim *sim, Range range, Frame *frame, uint32_t readbacks,
                               Status *status) {
  GpuWork work = submission_plan(sim, range, frame);
  work.readbacks = readbacks;
  return submit(sim, range, work, status);
}

bool step_due_worlds(Sim *sim, Frame *frame, uint32_t readbacks, Status *status) {
  bool may_fit = true;
  sim->reports.size = 0;
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    World *world = sim->worlds[world_index];
    if (world != NULL && world->due) {
      world->crossings = 0;
      may_fit = may_fit && !world_fell_short(world);
    }
  }
  if (may_fit && !step_and_read_back(sim, (Range){0, sim->world_end}, frame, readbacks, status)) {
    return false;
  }
  return (may_fit && sim->last_tick.shortage == NULL) ||
         (step_separately(sim, status) &&
          step_and_read_back(sim, (Range){0}, frame, readbacks, status));
}
