#version 460
// Reads pairs. Links each pair whose body b is a static or kinematic box into body a's list, for
// weld_seams.comp. An invocation handles one pair.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/seam_links.glsl"
#include "shaders/kernels/common/list.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    if (pair_has_fixed_box(pair)) {
      NEXT_FIXED_BOX(pair) = atomicExchange(solver_bodies[pairs[pair].a].first_fixed_box, pair + 1);
    }
  }
}
