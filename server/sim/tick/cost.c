#include "server/sim/tick/cost.h"

enum { TICKS_PER_MEASUREMENT = 16 };
// The weight of the latest tick in the running mean.
static const double latest_weight = 0.25;

typedef enum CostFactor {
  BY_BODIES,
  BY_PAIRS,
  BY_TESTS,
  BY_CONSTRAINTS,
  BY_AWAKE,
  FACTOR_COUNT
} CostFactor;

static const CostFactor factor_of_pass[PASS_COUNT] = {
    [PASS_SEARCH] = BY_PAIRS,      [PASS_ALLOT] = BY_PAIRS,         [PASS_NARROW] = BY_TESTS,
    [PASS_SENSE] = BY_AWAKE,       [PASS_PREPARE] = BY_CONSTRAINTS, [PASS_COLOUR] = BY_CONSTRAINTS,
    [PASS_SOLVE] = BY_CONSTRAINTS, [PASS_STEP] = BY_AWAKE};

static World *next_stepped(const Sim *sim, Range worlds, const World *previous) {
  for (uint32_t world_index = previous != NULL ? previous->index + 1 : worlds.first;
       world_index < worlds.first + worlds.count; world_index++) {
    World *world = sim->worlds[world_index];
    if (world != NULL && world->due && world->body_count > 0) {
      return world;
    }
  }
  return NULL;
}

#define FOR_STEPPED(world)                                                                         \
  for (World * (world) = NULL; ((world) = next_stepped(sim, worlds, world)) != NULL;)

uint32_t cost_count_measured_worlds(const Sim *sim, Range worlds) {
  uint32_t count = 0;
  bool is_due = false;
  FOR_STEPPED(world) {
    count++;
    is_due = is_due || world->cost.ticks_to_measure == 0;
  }
  return count > 1 && is_due ? sim->world_end : 0;
}

static void read_factors(const World *world, WorldWorkload workload, double *factors) {
  // A joint has about as many rows as two manifold points.
  double joints = workload.awake > 0 ? 2.0 * world->joints.indices.count : 0;
  factors[BY_BODIES] = world->body_count;
  factors[BY_PAIRS] = (double)world->body_count + workload.pairs;
  factors[BY_TESTS] = workload.tests;
  factors[BY_CONSTRAINTS] = (double)workload.points + workload.pairs + joints;
  factors[BY_AWAKE] = workload.awake;
}

// The time of a pass whose factor is zero in every world is divided by body count.
static void weigh_worlds(const Sim *sim, Range worlds, const GpuResult *result, double seconds) {
  double totals[FACTOR_COUNT] = {0};
  double factors[FACTOR_COUNT];
  FOR_STEPPED(world) {
    read_factors(world, result->workloads[world->index], factors);
    for (CostFactor factor = 0; factor < FACTOR_COUNT; factor++) {
      totals[factor] += factors[factor];
    }
  }
  double times[FACTOR_COUNT] = {0};
  double total = 0;
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    CostFactor factor = totals[factor_of_pass[pass]] > 0 ? factor_of_pass[pass] : BY_BODIES;
    // The minimum avoids dividing by zero on a device whose timestamps do not advance.
    double time = fmax(result->pass_ms[pass], 1e-6);
    times[factor] += time;
    total += time;
  }
  FOR_STEPPED(world) {
    read_factors(world, result->workloads[world->index], factors);
    world->cost.weight = 0;
    for (CostFactor factor = 0; factor < FACTOR_COUNT; factor++) {
      world->cost.weight += totals[factor] > 0
                                ? seconds * times[factor] / total * factors[factor] / totals[factor]
                                : 0;
    }
    world->cost.ticks_to_measure = TICKS_PER_MEASUREMENT;
  }
}

void cost_charge(Sim *sim, Range worlds, const GpuResult *result, double seconds) {
  if (result->workloads != NULL) {
    weigh_worlds(sim, worlds, result, seconds);
  }
  // The minimum makes worlds that have not been weighed yet share equally.
  const double least_weight = 1e-12;
  double total = 0;
  FOR_STEPPED(world) { total += world->cost.weight + least_weight; }
  FOR_STEPPED(world) {
    world->cost.this_tick += seconds * (world->cost.weight + least_weight) / total;
  }
}

void cost_end_tick(World *world) {
  WorldCost *cost = &world->cost;
  cost->tick_seconds += latest_weight * (cost->this_tick - cost->tick_seconds);
  *(world->paused ? &cost->new_request_seconds : &cost->new_tick_seconds) += cost->this_tick;
  cost->this_tick = 0;
  cost->ticks_to_measure -= cost->ticks_to_measure > 0;
}
