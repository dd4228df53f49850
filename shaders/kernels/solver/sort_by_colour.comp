#version 460
// Reads the pairs' colours. Lists the pairs colour by colour. An invocation handles one pair.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/solver/pair_order.glsl"

layout(local_size_x = LIST_GROUP) in;
layout(constant_id = SIZE_CONTACTS) const uint contact_group = LIST_GROUP;

uint colour_start(uint colour) {
  uint start = list_start(LIST_SORTED);
  KEEP_LOOP for (uint before = counters.colours & (1u << colour) - 1; before != 0;
                 before &= before - 1) {
    start += counters.coloured[findLSB(before)].count;
  }
  return start;
}

void list_in_island(uint island, uint pair_index, uint index_and_colour) {
  uint word = refined_islands[island].first_pair_word + index_and_colour / COLOUR_COUNT;
  KEEP_LOOP for (uint before =
                     refined_islands[island].colours & (1u << index_and_colour % COLOUR_COUNT) - 1;
                 before != 0; before &= before - 1) {
    word += refined_islands[island].colour_counts[findLSB(before)];
  }
  island_words[word] = pair_index;
}

void count_batches() {
  uint batches = 0;
  KEEP_LOOP for (uint left = counters.colours; left != 0; left &= left - 1) {
    batches += (counters.coloured[findLSB(left)].count + contact_group - 1) / contact_group;
  }
  counters.colour_batches.groups[0] = min(batches, MAX_GROUPS);
  counters.colour_batches.count = batches;
  DRAWN_BATCHES = 0;
}

void main() {
  if (device_may_wait != 0 && gl_GlobalInvocationID.x == 0) {
    count_batches();
  }
  FOR_LISTED(at, LIST_TOUCHING) {
    uint pair_index = list_item(LIST_TOUCHING, at);
    uint index_and_colour = list_item(LIST_PAIR_COLOURS, pair_index);
    uint refined = measures_islands() ? colouring_bodies[pairs[pair_index].a].refined : 0;
    if (refined != 0) {
      list_in_island(refined - 1, pair_index, index_and_colour);
      continue;
    }
    uint start = colour_start(index_and_colour % COLOUR_COUNT);
    lists[start + index_and_colour / COLOUR_COUNT] = pair_index;
    if (index_and_colour < COLOUR_COUNT) {
      counters.colour_starts[index_and_colour] = start;
    }
  }
}
