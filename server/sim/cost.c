#include "sim/cost.h"

enum { TICKS_PER_TALLY = 16 };
// Of the latest tick in the running mean.
static const double latest_weight = 0.25;

typedef enum Factor { BY_BODIES, BY_PAIRS, BY_TESTS, BY_CONSTRAINTS, BY_AWAKE, FACTORS } Factor;

static const Factor factor_of_pass[PASS_COUNT] = {
    [PASS_SEARCH] = BY_PAIRS,      [PASS_ALLOT] = BY_PAIRS,         [PASS_NARROW] = BY_TESTS,
    [PASS_SENSE] = BY_AWAKE,       [PASS_PREPARE] = BY_CONSTRAINTS, [PASS_COLOUR] = BY_CONSTRAINTS,
    [PASS_SOLVE] = BY_CONSTRAINTS, [PASS_STEP] = BY_AWAKE};

static World *next_stepped(const Sim *sim, Range places, const World *previous) {
  for (uint32_t place = previous != NULL ? previous->place + 1 : places.first;
       place < places.first + places.count; place++) {
    World *world = sim->worlds[place];
    if (world != NULL && world->due && world->body_count > 0) {
      return world;
    }
  }
  return NULL;
}

#define FOR_STEPPED(world)                                                                         \
  for (World * (world) = NULL; ((world) = next_stepped(sim, places, world)) != NULL;)

uint32_t cost_plan(const Sim *sim, Range places) {
  uint32_t count = 0;
  bool is_due = false;
  FOR_STEPPED(world) {
    count++;
    is_due = is_due || world->cost.ticks_to_tally == 0;
  }
  return count > 1 && is_due ? sim->world_end : 0;
}

static void read_factors(const World *world, Tally tally, double *factors) {
  // A joint has about as many rows as two spots.
  double joints = tally.awake > 0 ? 2.0 * world->joints.places.count : 0;
  factors[BY_BODIES] = world->body_count;
  factors[BY_PAIRS] = (double)world->body_count + tally.pairs;
  factors[BY_TESTS] = tally.tests;
  factors[BY_CONSTRAINTS] = (double)tally.spots + tally.pairs + joints;
  factors[BY_AWAKE] = tally.awake;
}

// A pass that no world gave anything to do goes by the bodies.
static void weigh_worlds(const Sim *sim, Range places, const GpuResult *result, double seconds) {
  double totals[FACTORS] = {0};
  double factors[FACTORS];
  FOR_STEPPED(world) {
    read_factors(world, result->tallies[world->place], factors);
    for (Factor factor = 0; factor < FACTORS; factor++) {
      totals[factor] += factors[factor];
    }
  }
  double times[FACTORS] = {0};
  double whole = 0;
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    Factor factor = totals[factor_of_pass[pass]] > 0 ? factor_of_pass[pass] : BY_BODIES;
    // The least time is for a device that has no clock.
    double time = fmax(result->pass_ms[pass], 1e-6);
    times[factor] += time;
    whole += time;
  }
  FOR_STEPPED(world) {
    read_factors(world, result->tallies[world->place], factors);
    world->cost.weight = 0;
    for (Factor factor = 0; factor < FACTORS; factor++) {
      world->cost.weight += totals[factor] > 0
                                ? seconds * times[factor] / whole * factors[factor] / totals[factor]
                                : 0;
    }
    world->cost.ticks_to_tally = TICKS_PER_TALLY;
  }
}

void cost_charge(Sim *sim, Range places, const GpuResult *result, double seconds) {
  if (result->tallies != NULL) {
    weigh_worlds(sim, places, result, seconds);
  }
  // So that worlds which have yet to be weighed share alike.
  const double least_weight = 1e-12;
  double whole = 0;
  FOR_STEPPED(world) { whole += world->cost.weight + least_weight; }
  FOR_STEPPED(world) {
    world->cost.this_tick += seconds * (world->cost.weight + least_weight) / whole;
  }
}

void cost_end_tick(World *world) {
  WorldCost *cost = &world->cost;
  cost->tick_seconds += latest_weight * (cost->this_tick - cost->tick_seconds);
  *(world->paused ? &cost->new_request_seconds : &cost->new_tick_seconds) += cost->this_tick;
  cost->this_tick = 0;
  cost->ticks_to_tally -= cost->ticks_to_tally > 0;
}
