#version 460
// Reads explosions. Strikes and wakes the bodies that they reach, but for those that apply.comp has
// dealt with. An invocation handles one slot of the store, and `first` is the count of explosions.
#include "shaders/store.glsl"

#include "shaders/list.glsl"
#include "shaders/logic/blast.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_SHARE(slot, parameters.count) {
    uint felt = standings[slot].blasts_felt;
    feel_blasts(slot, felt, parameters.first);
    if (felt != 0) {
      standings[slot].blasts_felt = 0;
    }
  }
}
