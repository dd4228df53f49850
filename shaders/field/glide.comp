#version 460
// Reads controls, models and senses. Advances by one tick the hover cars that touch no body and no
// terrain, and lists those that it removes. An invocation takes one through all substeps.
#include "shaders/store.glsl"

#include "shaders/field/world.glsl"
#include "shaders/list.glsl"
#include "shaders/losses.glsl"

layout(local_size_x = LIST_GROUP) in;

// The longest substep of a distant car, in seconds.
#define FAR_STEP 0.01f

void main() {
  uint list = is_far_list() ? LIST_GLIDE_FAR : LIST_GLIDE_NEAR;
  uint substeps = parameters.substeps;
  if (is_far_list()) {
    substeps = min(uint(ceil(0.999 * parameters.tick_seconds / FAR_STEP)), substeps);
  }
  FOR_LISTED(at, list) {
    uint slot = list_item(list, at);
    uint model = tags[slot].model;
    Body body = bodies[slot];
    Rigid chassis = rigid_dynamic(models[model].mass, models[model].inertia, body.orientation);
    chassis.velocity = body.velocity;
    chassis.angular_velocity = body.angular_velocity;
    Controls controls = controls_unpack(packed_controls[slot]);
    float boost = begin_hover(slot, chassis, controls);
    Felt felt = felt_of(slot, chassis.axes, is_far_list());
    Flight flight = hover_flight(model, felt, chassis.axes, controls, boost,
                                 worlds[standings[slot].world].gravity);
    bool touched = hover_glide(chassis, model, felt, flight, parameters.tick_seconds, substeps);

    body = Body(position_move(body.position, chassis.center), chassis.orientation, chassis.velocity,
                chassis.angular_velocity);
    bodies[slot] = body;
    vehicles[slot].hull_contacts = uint(touched);
    check_for_loss(slot, body);
  }
}
