#version 460
// Reads solver bodies and field samples. Adds one substep of its engines to the accumulator of each
// hover car in the solver. An invocation handles one car.
#include "shaders/store.glsl"

#include "shaders/field/world.glsl"
#include "shaders/solve/mover.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_HOVERING) {
    uint slot = list_item(LIST_HOVERING, at);
    uint model = tags[slot].model;
    Axes start = quat_axes(bodies[slot].orientation);
    vec3 gravity = worlds[standings[slot].world].gravity;
    Felt samples = felt_of(slot, start, senses[slot].hover.detail == DETAIL_FAR);
    Flight actuation = hover_flight(model, samples, start, controls_unpack(packed_controls[slot]),
                                 dealings[slot].intent.thrust, gravity);
    Rigid before = mover_load(slot);
    Rigid after = before;
    hover_accelerate(after, model, samples, actuation, parameters.elapsed, substep_seconds());
    // Take the world's gravity out, since solve/push.comp gives it to every solver body.
    vec3 change = after.velocity - before.velocity - gravity * substep_seconds();
    OWED_ADD(dealings[slot].by_contacts, change, after.angular_velocity - before.angular_velocity)
  }
}
