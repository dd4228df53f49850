#version 460
// Reads each touching pair's summed impulse of this tick. Reports the pairs that passed their
// contact threshold. An invocation handles one pair.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/common/report.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_TOUCHING) {
    ContactPair pair = pairs[list_item(LIST_TOUCHING, at)];
    if (pair_has_flag(pair, PAIR_REPORTS)) {
      report_impact(pair.a, pair.b < SLOT_FIELDS ? tick_states[pair.b].index : REPORT_NO_BODY,
                    bodies[pair.a].position, pair.impact, pair_contact_threshold(pair),
                    pair_has_flag(pair, PAIR_HAS_SURFACES) ? pair.parts : 0);
    }
  }
}
