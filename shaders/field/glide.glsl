// The tick of a hover car that touches no body and no terrain.
#include "shaders/field/world.glsl"
#include "shaders/losses.glsl"

void glide(uint slot, Body body, Felt samples, uint substeps) {
  uint model = tags[slot].model;
  Rigid chassis = rigid_dynamic(models[model].mass, models[model].inertia, body.orientation);
  chassis.velocity = body.velocity;
  chassis.angular_velocity = body.angular_velocity;
  Controls controls = controls_unpack(packed_controls[slot]);
  float boost = begin_hover(slot, chassis, samples.center, controls);
  Flight actuation = hover_flight(model, samples, chassis.axes, controls, boost,
                               worlds[standings[slot].world].gravity);
  Blow impact = hover_glide(chassis, model, samples, actuation, parameters.tick_seconds, substeps);
  if (impact.weight > 0) {
    report_blow(slot, REPORT_NO_BODY, body.position, impact, threshold_of(slot));
  }

  body = Body(position_move(body.position, chassis.center), chassis.orientation, chassis.velocity,
              chassis.angular_velocity);
  bodies[slot] = body;
  vehicles[slot].hull_contacts = uint(impact.weight > 0);
  check_for_loss(slot, body);
}
