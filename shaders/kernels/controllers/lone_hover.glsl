// The tick of a hover car that touches no body and no terrain.
#include "shaders/kernels/controllers/controller_store.glsl"
#include "shaders/physics/controllers/chassis.h"
#include "shaders/kernels/common/lost_bodies.glsl"

void lone_hover_step(Controlled car, BodyState body, ControllerInput sensed, uint substeps) {
  uint slot = car.slot;
  RigidBody chassis = chassis_of(car.model, body);
  HoverState state = hover_states[car.entry];
  hover_begin_tick(state, chassis, car.model, sensed);
  hover_states[car.entry] = state;
  apply_avoidance(car, chassis);
  HoverActuation actuation = hover_actuation(state, car.model, sensed);
  ImpactSum impact = hover_step_alone(chassis, car.model, sensed.samples, actuation,
                                      parameters.tick_seconds, substeps);
  if (impact.weight > 0) {
    report_impact(slot, REPORT_NO_BODY, body.position, impact, slot_contact_threshold(slot), 0);
  }

  body = body_of_chassis(body.position, chassis);
  bodies[slot] = body;
  hover_states[car.entry].hull_contacts = uint(impact.weight > 0);
  remove_body_if_lost(slot, body);
}
