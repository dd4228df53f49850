#version 460
// Reads the pairs' colours. Lists the pairs colour by colour. An invocation handles one pair.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/list.glsl"

layout(local_size_x = LIST_GROUP) in;

uint colour_start(uint colour) {
  uint start = list_start(LIST_SORTED);
  KEEP_LOOP for (uint before = counters.colours & (1u << colour) - 1; before != 0;
                 before &= before - 1) {
    start += counters.coloured[findLSB(before)].count;
  }
  return start;
}

void main() {
  FOR_LISTED(at, LIST_TOUCHING) {
    uint pair_index = list_item(LIST_TOUCHING, at);
    uint index_and_colour = list_item(LIST_PAIR_COLOURS, pair_index);
    uint start = colour_start(index_and_colour % COLOUR_COUNT);
    lists[start + index_and_colour / COLOUR_COUNT] = pair_index;
    if (index_and_colour < COLOUR_COUNT) {
      counters.colour_starts[index_and_colour] = start;
    }
  }
}
