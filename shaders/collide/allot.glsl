// Allocates the manifolds of pairs, and their entries in the list of pairs.
#include "shaders/subgroup.glsl"

#include "shaders/collide/islands.glsl"
#include "shaders/collide/pairing.glsl"
#include "shaders/list.glsl"

#include "shaders/pools.glsl"

bool is_awake(uint slot) {
  return solids[slot].role != ROLE_STATIC &&
         (worlds[standings[slot].world].sleeps == 0 || slot_is(island_root(slot), IS_STIRRED));
}

// The next of this invocation's entries in the list of pairs.
uint next_listed;

// Allocates `manifolds` manifolds and `pair_count` list entries. Returns the first manifold, or
// NO_ROOM. One invocation allocates for its whole subgroup, so this needs uniform control flow.
uint reserve(uint manifolds, uint pair_count) {
  uvec2 before = subgroupExclusiveAdd(uvec2(manifolds, pair_count));
  uvec2 all = subgroupAdd(uvec2(manifolds, pair_count));
  uvec2 first = uvec2(NO_ROOM, 0);
  if (subgroupElect() && all.y > 0) {
    first.x = pool_take(POOL_MANIFOLDS, all.x);
    if (first.x != NO_ROOM) {
      LISTING_GROW(counters.lists[LIST_PAIRS], LIST_GROUP, first.y, all.y)
    }
  }
  first = subgroupBroadcastFirst(first);
  next_listed = list_start(LIST_PAIRS) + first.y + before.y;
  return first.x != NO_ROOM ? first.x + before.x : NO_ROOM;
}

void open_pair(uint pair, uint a, uint b, uint manifolds) {
  pairs[pair].a = a;
  pairs[pair].b = b;
  pairs[pair].traits = pairs[pair].count = pairs[pair].pressed = pairs[pair].landing = 0;
  pairs[pair].manifolds = manifolds;
  pairs[pair].work = 0;
  lists[next_listed++] = pair;
}
