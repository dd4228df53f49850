#version 460
// Reads pairs of a body and a level. Lowers the footing of each wheel or hover engine by where its
// ray meets the level, and lists the pairs in which the body itself may touch. An invocation
// handles one ray, and the last of a pair's the body too.
#include "shaders/store.glsl"

#include "shaders/collide/narrow.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/distance.glsl"
#include "shaders/level/footing.glsl"
#include "shaders/level/passage.glsl"

layout(local_size_x = LIST_GROUP) in;

bool may_touch(uint slot, uint other, Level level) {
  Figure figure = figure_of(slot, bodies[slot].position);
  Swept moving = level_swept(other, bodies[slot].position);
  Passage passage = passage_of(level, figure, moving, level_margin(slot, figure.swept, moving));
  bool found = false;
  KEEP_LOOP for (uint at = 0; at < level.node_count && !found;) {
    LevelNode node = level_node(level, at);
    bool meets = passage_meets_node(passage, node);
    at = meets ? at + 1 : node.skip;
    KEEP_LOOP for (uint i = 0; meets && i < (node.content & NODE_COUNT_MASK); i++) {
      found = found || passage_meets_triangle(
                           passage, level_triangle(level, (node.content >> NODE_FIRST_SHIFT) + i));
    }
  }
  return found;
}

void main() {
  FOR_SHARE(at, counters.lists[LIST_LEVELS].count * MAX_WHEELS) {
    uint pair = list_item(LIST_LEVELS, at / MAX_WHEELS);
    uint slot = pairs[pair].a;
    uint other = pairs[pair].b;
    uint number = at % MAX_WHEELS;
    Level level = level_around(other, bodies[slot].position);
    if (number < footing_count(slot, other)) {
      cast_ray(slot, other, level, number);
    }
    if (number == MAX_WHEELS - 1 && may_touch(slot, other, level)) {
      list_append(LIST_LEVELLED, pair);
    }
  }
}
