#version 460
// Reads solver bodies, controls and the controllers' pools. Adds one substep of its controller's
// forces to the accumulator of each solver body of a generic kind. An invocation handles one body.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/controllers/controller_store.glsl"
#include "shaders/kernels/solver/solver_body.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_CONTROLLED) {
    uint slot = list_item(LIST_CONTROLLED, at);
    vec3 gravity = worlds[tick_states[slot].world].gravity;
    RigidBody before = solver_body_load(slot);
    RigidBody after = before;
    controller_accelerate(controlled_body(slot, body_properties[slot].controller), after,
                          parameters.elapsed, substep_seconds());
    // Take the world's gravity out, since kernels/solver/integrate_velocities.comp gives it to
    // every solver body.
    vec3 change = after.velocity - before.velocity - gravity * substep_seconds();
    ACCUMULATOR_ADD(solver_bodies_cold[slot].contact_accumulator, change,
                    after.angular_velocity - before.angular_velocity)
  }
}
