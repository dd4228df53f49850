#version 460
// Reads what the overflow pairs accumulated in the last relax pass. Adds it to the velocities that
// restitution starts from. An invocation handles one solver body.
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
