#version 460
// Reads the demands of islands. Chooses their microsteps, and allocates a RefinedIsland for each
// that needs more than one, or an impact pass. An invocation handles one slot, and acts if that is
// an island's root.
#include "shaders/kernels/common/page.glsl"

#include "shaders/physics/records/constants.h"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/pools.glsl"

#include "shaders/kernels/islands/demand.glsl"

// The push speed bounds a contact's force, so it must leave enough for the island's `load`.
float choose_push_speed(IslandDemand demand, float height, float load, float microsteps) {
  float layers = max(height, sqrt(2 * float(demand.bodies))); // at least those of a pyramid
  float carrying = load / (2 * PAIR_DAMPING_RATIO * contact_frequency() * microsteps);
  return clamp(max(ISLAND_PUSH_SPEED / layers, ISLAND_PUSH_RESERVE * carrying),
               ISLAND_LEAST_PUSH_SPEED, PAIR_PUSH_SPEED);
}

// For the load that the island is taken to carry.
float microsteps_for_island(IslandDemand demand, float load, float gravity, float height) {
  bool has_capsule = (demand.flags & DEMAND_HAS_CAPSULE) != 0;
  return max(microsteps_for_contacts(load, gravity, uintBitsToFloat(demand.inverse_thickness),
                                     min(height, stack_height(load, gravity, has_capsule))),
             uintBitsToFloat(demand.microsteps));
}

uint choose_microsteps(inout IslandDemand demand, float rise, float gravity) {
  float height = min(1 + rise * uintBitsToFloat(demand.inverse_thickness), float(demand.bodies));
  float greatest_mass = uintBitsToFloat(demand.greatest_mass);
  float inverse_mass = uintBitsToFloat(demand.inverse_mass);
  // A load beyond the weight of all the island's props, or of a column of its heaviest, is a crash.
  // That is over before it can do harm, and a game has too many crashes to pay for.
  float mass = min(float(demand.mass) / DEMAND_MASS_STEPS, height * greatest_mass);
  float load = min(uintBitsToFloat(demand.load), gravity * mass * inverse_mass);
  // Light bodies tilt under a much heavier one, and are then squeezed out.
  float squeeze = clamp(greatest_mass * inverse_mass / SQUEEZE_MASS_RATIO, 1, SQUEEZE_MAX_FACTOR);
  float needed = microsteps_for_island(demand, load, gravity, height);
  float wanted = microsteps_for_island(demand, load * squeeze, gravity, height);
  // The colours are not known yet. There are about as many as a body has pairs.
  uint colours = 1 + 2 * demand.pairs / demand.bodies;
  uint affordable = min(ISLAND_WORK_BUDGET / demand.work, ISLAND_COLOUR_BUDGET / colours);
  affordable = clamp(affordable, 1, ISLAND_MAX_MICROSTEPS);
  float microsteps = ceil(clamp(wanted, 1, float(affordable)));
  demand.flags |= needed <= microsteps ? DEMAND_IS_MET : 0;
  if (height < CLAMPED_ISLAND_HEIGHT ||
      (microsteps > 1 && needed <= CLAMPED_SHORTFALL * microsteps)) {
    demand.flags |= DEMAND_CANNOT_BUCKLE;
  }
  if ((demand.flags & DEMAND_IS_LOADED) != 0) {
    demand.push_speed = choose_push_speed(demand, height, load * squeeze, microsteps);
  }
  return uint(microsteps);
}

void main() {
  uint slot = page_slot(pages[page_number()]);
  IslandDemand demand = island_demands[slot];
  if (body_headers[slot].generation == 0 || demand.bodies == 0 ||
      demand.work > ISLAND_WORK_BUDGET) {
    return;
  }
  uint microsteps = choose_microsteps(demand, island_rise(slot), world_gravity_of(slot));
  island_demands[slot].flags = demand.flags;
  island_demands[slot].push_speed = demand.push_speed;
  // A pair that has its bodies to itself bounces as well after the substeps, unless it has
  // a bat, which has turned on by then.
  bool has_impact = (demand.flags & DEMAND_HAS_IMPACT) != 0 &&
                    (demand.pairs > 1 || demand.first_joint_island != 0);
  if (microsteps == 1 && !has_impact && (demand.flags & DEMAND_HAS_BAT) == 0) {
    return;
  }
  uint index = pool_allocate(POOL_ISLANDS, 1);
  uint word = pool_allocate(POOL_ISLAND_WORDS, demand.bodies + demand.pairs);
  if (index == POOL_NO_ROOM || word == POOL_NO_ROOM) {
    return;
  }
  RefinedIsland island;
  island.microsteps = microsteps;
  island.work = demand.work;
  island.flags = demand.flags;
  island.first_joint_island = demand.first_joint_island;
  island.first_body_word = word;
  island.body_count = island.colours = 0;
  island.first_pair_word = word + demand.bodies;
  UNROLL for (uint i = 0; i < COLOUR_COUNT; i++) { island.colour_counts[i] = 0; }
  refined_islands[index] = island;
  island_demands[slot].refined = index + 1;
}
