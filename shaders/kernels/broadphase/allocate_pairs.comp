#version 460
// Reads the broad phase's neighbours and the islands. Writes a ContactPair for each two neighbours
// that are awake, and lists the pair for the narrow phase. An invocation handles one entry of the
// neighbour pool.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/broadphase/pair_allocation.glsl"
#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/broadphase/fast_turning.glsl"
#include "shaders/kernels/broadphase/wheel_pairs.glsl"
#include "shaders/kernels/islands/demand.glsl"

layout(local_size_x = LIST_GROUP) in;

vec4 order_of(uint slot, bool is_turning) {
  bool comes_later = is_turning ? slot_has_flag(slot, TICK_TURNS_FAST)
                                : !shape_has(body_properties[slot].shape_type, TRAIT_ROUND);
  return vec4(!slot_is_dynamic(slot), comes_later,
              v3_max_component(body_properties[slot].hull.extent), tick_states[slot].index);
}

// Impulses act on body a's surface, so a is the body that can slide or roll the farthest for its
// size. The order is dynamic before static, round before other shapes, smaller before larger, and
// then by index. The choice is the same in every tick, unless a body turns fast. That body comes
// second, because its surface is still far from a thin partner when the impulse acts.
bool should_be_body_a(uint one, uint other, bool is_turning) {
  return dot(sign(order_of(other, is_turning) - order_of(one, is_turning)), vec4(8, 4, 2, 1)) > 0;
}

// A part of a limp ragdoll takes the ordinary narrow phase however fast it turns. Its joints change
// its velocity by too much in each substep for its arc to be foreseen.
bool follows_arc(uint slot) {
  return slot_has_flag(slot, TICK_TURNS_FAST) && !body_is_in_swept_skeleton(slot);
}

void main() {
  uint count = broad_phase_has_overflowed() ? 0 : counters.pools[POOL_NEIGHBOURS].count;
  FOR_GRID_STRIDE_UNIFORM(at, count) {
    uint entry = min(at, count - 1);
    uvec2 slots = uvec2(NEIGHBOUR_WORD(entry, 0), NEIGHBOUR_WORD(entry, 1));
    bool is_turning =
        is_turning_pair(slots.x, slots.y) && (follows_arc(slots.x) || follows_arc(slots.y));
    slots = should_be_body_a(slots.x, slots.y, is_turning) ? slots : slots.yx;
    uvec2 types = uvec2(body_properties[slots.x].shape_type, body_properties[slots.y].shape_type);
    PairRoutine routine = pair_routine(types.x, types.y);
    // The first body is never static. If the second is not static either, they share an island.
    bool awake = at < count && island_is_awake(slots.x);
    uint manifolds = awake ? routine.manifolds : 0;
    uint pair = pairs_reserve(manifolds, uint(awake));
    if (awake && pair != POOL_NO_ROOM) {
      pair_init(pair, slots.x, slots.y, manifolds,
                shape_has(types.x, TRAIT_EXTENDED) || shape_has(types.y, TRAIT_EXTENDED));
      // A level's kernel casts the wheels of a compound too.
      if (shape_has(types.y, TRAIT_TRIANGLES)) {
        list_append(LIST_LEVELS, pair);
      }
      if (routine.list == PAIR_LIST_PROBED) {
        list_append(LIST_PROBED, pair);
      } else if (routine.list == PAIR_LIST_CONVEX) {
        list_append(LIST_CONVEX, pair);
      } else if (routine.list == PAIR_LIST_COMPOUNDS) {
        list_append(LIST_COMPOUNDS, pair);
      }
      if (is_turning) {
        request_kernels(POOL_TURNING);
        list_append(LIST_TURNING, pair);
      }
      if (is_wheel_pair(slots.x, slots.y)) {
        list_append(LIST_WHEEL_PAIRS, pair);
      }
    }
  }
}
