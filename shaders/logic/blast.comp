#version 460
// Reads explosions. Pushes and wakes the bodies that they reach, skipping the explosions that
// logic/apply.comp has already applied to a body. An invocation handles one slot of the store, and
// `first` is the count of explosions.
#include "shaders/store.glsl"

#include "shaders/list.glsl"
#include "shaders/logic/blast.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_SHARE(slot, parameters.count) {
    uint applied = standings[slot].blasts_felt;
    feel_blasts(slot, applied, parameters.first);
    if (applied != 0) {
      standings[slot].blasts_felt = 0;
    }
  }
}
