#version 460
// Reads the broad phase's neighbours and the islands. Writes a ContactPair for each two neighbours
// that are awake, and lists the pair for the narrow phase. An invocation handles one entry of the
// neighbour pool.
#include "shaders/store.glsl"

#include "shaders/collide/allot.glsl"
#include "shaders/collide/swept.glsl"
#include "shaders/collide/wheel_pairs.glsl"

layout(local_size_x = LIST_GROUP) in;

// Impulses act on body a's surface, so a is the body that can slide or roll the farthest for its
// size. The order is dynamic before static, round before other shapes, smaller before larger, and
// then by index. The choice is the same in every tick.
bool should_be_body_a(uint one, uint other) {
  vec4 first = vec4(solids[one].role == ROLE_STATIC, !form_is_round(solids[one].form),
                    v3_largest(solids[one].hull.extent), standings[one].index);
  vec4 second = vec4(solids[other].role == ROLE_STATIC, !form_is_round(solids[other].form),
                     v3_largest(solids[other].hull.extent), standings[other].index);
  return dot(sign(second - first), vec4(8, 4, 2, 1)) > 0;
}

void main() {
  uint count = broad_phase_has_overflowed() ? 0 : counters.pools[POOL_NEIGHBOURS].count;
  FOR_SHARE_UNIFORMLY(at, count) {
    uint entry = min(at, count - 1);
    uvec2 slots = uvec2(NEIGHBOUR_WORD(entry, 0), NEIGHBOUR_WORD(entry, 1));
    slots = should_be_body_a(slots.x, slots.y) ? slots : slots.yx;
    uvec2 shape_types = uvec2(solids[slots.x].form, solids[slots.y].form);
    // The first body is never static. If the second is not static either, they share an island.
    bool awake = at < count && is_awake(slots.x);
    uint manifolds = awake ? manifolds_between(shape_types.x, shape_types.y) : 0;
    uint pair = reserve(manifolds, uint(awake));
    if (awake && pair != NO_ROOM) {
      open_pair(pair, slots.x, slots.y, manifolds);
      if (max(shape_types.x, shape_types.y) == FORM_LEVEL) {
        list_append(LIST_LEVELS, pair);
      } else if (!forms_are_exact(shape_types.x, shape_types.y)) {
        list_append(LIST_PROBED, pair);
      }
      if (is_wheel_pair(slots.x, slots.y)) {
        list_append(LIST_WHEEL_PAIRS, pair);
      }
    }
  }
}
