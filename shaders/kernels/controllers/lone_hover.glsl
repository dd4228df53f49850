// The tick of a hover car that touches no body and no terrain.
#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/kernels/common/lost_bodies.glsl"

void lone_hover_step(uint slot, BodyState body, HoverSamples samples, uint substeps) {
  uint model = body_headers[slot].model;
  RigidBody chassis = rigid_dynamic(models[model].mass, models[model].inertia, body.orientation);
  chassis.velocity = body.velocity;
  chassis.angular_velocity = body.angular_velocity;
  Controls controls = controls_unpack(packed_controls[slot]);
  float boost = hover_begin_slot(slot, chassis, samples.center, controls);
  HoverActuation actuation = hover_actuation(model, samples, chassis.axes, controls, boost,
                                             worlds[tick_states[slot].world].gravity);
  ImpactSum impact =
      hover_step_alone(chassis, model, samples, actuation, parameters.tick_seconds, substeps);
  if (impact.weight > 0) {
    report_impact(slot, REPORT_NO_BODY, body.position, impact, slot_contact_threshold(slot));
  }

  body = BodyState(position_move(body.position, chassis.center), chassis.orientation,
                   chassis.velocity, chassis.angular_velocity);
  bodies[slot] = body;
  vehicles[slot].hull_contacts = uint(impact.weight > 0);
  remove_body_if_lost(slot, body);
}
