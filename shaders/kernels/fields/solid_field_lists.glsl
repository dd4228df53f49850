// The lists of bodies that may touch a solid field. They borrow the memory of the solver's lists of
// slots, which are made later in the tick.

#define SOLID_GROUP 128u // invocations in a workgroup that takes a list

// The most points at which a body samples the fields.
#define CORE_POINTS 4u
#define BOX_POINTS 26u
#define PARTICLES_EACH 4u // from a cluster
#define MESH_POINTS (SHAPE_CLUSTERS * PARTICLES_EACH)

// Both casts of four wheels.
#define SOLID_WHEEL_LANES 8u

// How many invocations share a body of each list.
uint solid_list_lanes(uint list) {
  if (list == SOLID_LIST_WHEELS) {
    return SOLID_WHEEL_LANES;
  }
  return list == SOLID_LIST_MESHES ? MESH_POINTS : (list == SOLID_LIST_BOXES ? 32u : CORE_POINTS);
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
