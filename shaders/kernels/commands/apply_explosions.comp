#version 460
// Reads explosions. Pushes and wakes the bodies that they reach, skipping the explosions that
// apply_commands.comp has already applied to a body. An invocation handles one slot of the store,
// and `first` is the count of explosions.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/commands/explosion.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_GRID_STRIDE(slot, parameters.count) {
    uint applied = tick_states[slot].explosions_applied;
    explosions_apply(slot, applied, parameters.first);
    if (applied != 0) {
      tick_states[slot].explosions_applied = 0;
    }
  }
}
