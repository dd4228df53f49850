#version 460
// Reads the pairs' colours. Lists the pairs colour by colour. An invocation handles one pair.
#include "shaders/store.glsl"

#include "shaders/list.glsl"
#include "shaders/solve/sorted.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_TOUCHING) {
    uint number = list_item(LIST_TOUCHING, at);
    lists[colour_start(pairs[number].colour) + pairs[number].place] = number;
  }
}
