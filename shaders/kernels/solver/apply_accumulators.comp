#version 460
// Reads what the overflow pairs accumulated in the last relax pass. Adds it to the velocities that
// restitution starts from. An invocation handles one solver body.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/solver/solver_body.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_SOLVER_BODIES) {
    uint slot = list_item(LIST_SOLVER_BODIES, at);
    if (solver_bodies[slot].overflow_pairs > 0) {
      solver_body_store_velocity(slot, solver_body_drain_accumulator(slot));
    }
  }
}
