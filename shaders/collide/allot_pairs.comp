#version 460
// Reads the neighbours and the islands. Opens a pair for each two neighbours that are awake. An
// invocation handles one.
#include "shaders/store.glsl"

#include "shaders/collide/allot.glsl"
#include "shaders/collide/swept.glsl"
#include "shaders/collide/wheel_pairs.glsl"

layout(local_size_x = LIST_GROUP) in;

// Impulses act where a's surface is, so a is the body that can slide or roll the farthest for its
// size. The choice is the same in every tick.
bool leads(uint one, uint other) {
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
    uvec2 both = uvec2(NEIGHBOUR_WORD(entry, 0), NEIGHBOUR_WORD(entry, 1));
    both = leads(both.x, both.y) ? both : both.yx;
    uvec2 forms = uvec2(solids[both.x].form, solids[both.y].form);
    // The first body moves, and if the second does too, they share an island.
    bool awake = at < count && is_awake(both.x);
    uint manifolds = awake ? manifolds_between(forms.x, forms.y) : 0;
    uint pair = reserve(manifolds, uint(awake));
    if (awake && pair != NO_ROOM) {
      open_pair(pair, both.x, both.y, manifolds);
      if (max(forms.x, forms.y) == FORM_LEVEL) {
        list_append(LIST_LEVELS, pair);
      } else if (!forms_are_exact(forms.x, forms.y)) {
        list_append(LIST_PROBED, pair);
      }
      if (is_wheel_pair(both.x, both.y)) {
        list_append(LIST_WHEEL_PAIRS, pair);
      }
    }
  }
}
