#version 460
// Reads what the pairs without a colour did in the last relax pass, and adds it to the velocities
// that the bounces start from. An invocation handles one mover.
#include "shaders/store.glsl"

#include "shaders/solve/mover.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_MOVERS) {
    uint slot = list_item(LIST_MOVERS, at);
    if (movers[slot].crowd > 0) {
      mover_store_velocity(slot, mover_collect(slot));
    }
  }
}
