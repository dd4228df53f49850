// Allocates the manifolds of pairs, and their entries in the list of pairs.
#include "shaders/kernels/common/subgroup.glsl"

#include "shaders/kernels/broadphase/islands.glsl"
#include "shaders/physics/shapes/pair_table.h"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/pools.glsl"

bool island_is_awake(uint slot) {
  return slot_is_dynamic(slot) && (worlds[tick_states[slot].world].sleeps == 0 ||
                                   slot_has_flag(island_root(slot), TICK_ISLAND_AWAKE));
}

// The next of this invocation's entries in the list of pairs.
uint next_pair_entry;

// Allocates `manifolds` manifolds and `pair_count` list entries. Returns the first manifold, or
// POOL_NO_ROOM. One invocation allocates for its whole subgroup, so this needs uniform control
// flow.
uint pairs_reserve(uint manifolds, uint pair_count) {
  uvec2 before = subgroupExclusiveAdd(uvec2(manifolds, pair_count));
  uvec2 all = subgroupAdd(uvec2(manifolds, pair_count));
  uvec2 first = uvec2(POOL_NO_ROOM, 0);
  if (subgroupElect() && all.y > 0) {
    first.x = pool_allocate(POOL_MANIFOLDS, all.x);
    if (first.x != POOL_NO_ROOM) {
      LIST_RESERVE(counters.lists[LIST_PAIRS], LIST_GROUP, first.y, all.y)
    }
  }
  first = subgroupBroadcastFirst(first);
  next_pair_entry = list_start(LIST_PAIRS) + first.y + before.y;
  return first.x != POOL_NO_ROOM ? first.x + before.x : POOL_NO_ROOM;
}

void pair_init(uint pair, uint a, uint b, uint manifolds, bool is_extended) {
  pairs[pair].a = a;
  pairs[pair].b = b;
  pairs[pair].flags = is_extended ? PAIR_IS_EXTENDED : 0;
  pairs[pair].point_count = pairs[pair].pressed = pairs[pair].impacting = 0;
  pairs[pair].manifold_count = manifolds;
  pairs[pair].work = 0;
  lists[next_pair_entry++] = pair;
}
