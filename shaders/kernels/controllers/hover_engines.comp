#version 460
// Reads solver bodies and field samples. Adds one substep of its engines to the accumulator of each
// hover car in the solver. An invocation handles one car.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/kernels/solver/solver_body.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_SOLVER_HOVER) {
    uint slot = list_item(LIST_SOLVER_HOVER, at);
    uint model = body_headers[slot].model;
    Axes start = quat_axes(bodies[slot].orientation);
    vec3 gravity = worlds[tick_states[slot].world].gravity;
    HoverSamples samples =
        hover_samples_load(slot, start, field_samples[slot].hover.detail == DETAIL_FAR);
    HoverActuation actuation =
        hover_actuation(model, samples, start, controls_unpack(packed_controls[slot]),
                        solver_bodies_cold[slot].actuation.thrust, gravity);
    RigidBody before = solver_body_load(slot);
    RigidBody after = before;
    hover_accelerate(after, model, samples, actuation, parameters.elapsed, substep_seconds());
    // Take the world's gravity out, since kernels/solver/integrate_velocities.comp gives it to
    // every solver body.
    vec3 change = after.velocity - before.velocity - gravity * substep_seconds();
    ACCUMULATOR_ADD(solver_bodies_cold[slot].contact_accumulator, change,
                    after.angular_velocity - before.angular_velocity)
  }
}
