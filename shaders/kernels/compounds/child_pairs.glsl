// A pair with a compound has a run of pairs of children, in an order that depends on that pair
// alone. They go through the narrow phase as bodies do, but are in no list of the solver.

// These borrow the lists that the colouring fills later.
#define FIRST_CHILD_PAIR(pair) lists[list_start(LIST_UNCOLOURED) + (pair)]
#define CHILD_PAIR_COUNT(pair) lists[list_start(LIST_UNCOLOURED + 1) + (pair)]

// The list of the narrow phase that takes a pair's children.
uint child_pair_list(uint pair) {
  if (pairs[pair].b == SLOT_TERRAIN) {
    return LIST_TERRAIN_PROBED;
  }
  uint both = SHAPE_SET(body_properties[pairs[pair].a].shape_type) |
              SHAPE_SET(body_properties[pairs[pair].b].shape_type);
  return (both & shapes_with(TRAIT_TRIANGLES, 0)) != 0
             ? LIST_LEVELS_NEAR
             : ((both & shapes_with(TRAIT_PARTICLES, 0)) != 0 ? LIST_PROBED : LIST_CONVEX);
}

uint child_pair_manifolds(uint list) { return list == LIST_CONVEX ? 1 : 2; }

shared uint lane_counts[ITEM_GROUP];

// Returns the sum of `count` over the invocations before this one, and over all. It needs uniform
// control flow.
uvec2 group_prefix_sum(uint count) {
  barrier();
  lane_counts[gl_LocalInvocationID.x] = count;
  barrier();
  uvec2 sums = uvec2(0);
  KEEP_LOOP for (uint i = 0; i < ITEM_GROUP; i++) {
    sums += uvec2(i < gl_LocalInvocationID.x ? lane_counts[i] : 0, lane_counts[i]);
  }
  return sums;
}
