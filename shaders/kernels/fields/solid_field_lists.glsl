// The lists of bodies that may touch a solid field. They borrow the memory of the solver's lists of
// slots, which are made later in the tick.
#include "shaders/physics/shapes/geometry.h"

#define SOLID_GROUP 128u // invocations in a workgroup that takes a list

// Both casts of four wheels.
#define SOLID_WHEEL_LANES 8u

// How many invocations share a body of each list.
uint solid_list_lanes(uint list) {
  if (list == SOLID_LIST_WHEELS) {
    return SOLID_WHEEL_LANES;
  }
  return list == SOLID_LIST_COOKED
             ? COOKED_MAX_SAMPLES
             : (list == SOLID_LIST_CONVEX ? CONVEX_MAX_SAMPLES : ROUND_MAX_SAMPLES);
}

uint solid_list_of_shape(uint shape_type) {
  return shape_has(shape_type, TRAIT_COOKED)
             ? SOLID_LIST_COOKED
             : (shape_has(shape_type, TRAIT_ROUND) ? SOLID_LIST_ROUND : SOLID_LIST_CONVEX);
}

#define SOLID_LIST_ITEM(list, at) lists[list_start(LIST_FIRST_SOLVER + (list)) + (at)]

// Returns how many workgroups the list now fills.
uint solid_list_append(uint list, uint slot) {
  uint at = atomicAdd(counters.solid_lists[list].count, 1);
  SOLID_LIST_ITEM(list, at) = slot;
  uint groups = at / (SOLID_GROUP / solid_list_lanes(list)) + 1;
  atomicMax(counters.solid_lists[list].groups[0], min(groups, MAX_GROUPS));
  return groups;
}

// m. A point that comes this near to a field within the tick gets a contact.
float solid_margin(uint world, SweptBox swept) {
  return world_margin(world) + 0.5 * length(swept.rotation) * swept.angular_reach +
         0.25 * length(swept.translation);
}
