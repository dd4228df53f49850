#version 460
// Reads each touching pair's summed impulse of this tick. Reports the pairs that passed their
// contact threshold. An invocation handles one pair.
#include "shaders/store.glsl"

#include "shaders/list.glsl"
#include "shaders/logic/report.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_TOUCHING) {
    Pair pair = pairs[list_item(LIST_TOUCHING, at)];
    if (pair_is(pair, PAIR_REPORTS)) {
      report_blow(pair.a, pair.b < SLOT_FIELDS ? standings[pair.b].index : REPORT_NO_BODY,
                  bodies[pair.a].position, pair.blow, pair_threshold(pair));
    }
  }
}
