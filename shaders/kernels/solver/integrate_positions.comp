#version 460
// Reads the solver bodies' velocities. Integrates their poses over one substep. An invocation
// handles one body.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/solver/solver_body.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_SOLVER_BODIES) {
    uint slot = list_item(LIST_SOLVER_BODIES, at);
    RigidBody rigid = solver_body_drain_accumulator(slot);
    rigid_integrate_position(rigid, 1 / rigid.inverse_inertia, substep_seconds());
    solver_bodies[slot].center = rigid.center;
    solver_bodies[slot].orientation = rigid.orientation;
    // Unchanged, but writing it makes the store a whole 16 bytes.
    solver_bodies[slot].inverse_mass = rigid.inverse_mass;
    solver_body_store_velocity(slot, rigid);
  }
}
