#version 460
// Reads the solver bodies. Writes them back to the store, moves kinematic bodies, counts down
// forces, and reports the bodies that it removes. An invocation handles one slot.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/common/lost_bodies.glsl"
#include "shaders/kernels/controllers/controller_store.glsl"
#include "shaders/kernels/solver/solver_body.glsl"

void integrate_kinematic(uint slot) {
  BodyState body = bodies[slot];
  body.position = position_move(body.position, body.velocity * parameters.tick_seconds);
  KEEP_LOOP for (uint i = 0; i < parameters.substeps; i++) {
    body.orientation = quat_turn(body.orientation, body.angular_velocity * substep_seconds());
  }
  bodies[slot] = body;
  remove_body_if_lost(slot, body);
}

void main() {
  uint slot = page_slot(pages[page_number()]);
  if (counters.overflowed != 0) {
    return;
  }
  if (slot_has_flag(slot, TICK_NOT_FINITE)) {
    remove_lost_body(slot, REPORT_NOT_FINITE);
  }
  if (!slot_has_flag(slot, TICK_LIVE) || slot_has_flag(slot, TICK_ASLEEP)) {
    return;
  }
  bool counts_down =
      (body_properties[slot].flags & BODY_FLAG_FORCED) != 0 && extras[slot].force.ticks > 0;
  if (!slot_is_dynamic(slot) && (counts_down || is_moving_kinematic(slot))) {
    counters.has_active_static_body = 1;
  }
  if (counts_down && --extras[slot].force.ticks == 0) {
    body_properties[slot].flags &= ~BODY_FLAG_FORCED;
  }
  if (is_moving_kinematic(slot)) {
    integrate_kinematic(slot);
  }
  if (slot_has_flag(slot, TICK_IN_SOLVER)) {
    RigidBody rigid = solver_body_drain_accumulator(slot);
    rigid_limit_velocities(rigid);
    BodyState body =
        BodyState(position_move(bodies[slot].position, rigid.center),
                  quat_multiply(rigid.orientation, quat_inverse(body_properties[slot].principal)),
                  rigid.velocity, rigid.angular_velocity);
    if (solver_body_has_flag(slot, SOLVER_BODY_LOCKED)) {
      body.orientation = locked_orientation(bodies[slot].orientation, body.orientation,
                                            body_properties[slot].flags);
    }
    bodies[slot] = body;
    controller_store_hull_contacts(controlled_body(slot, body_properties[slot].controller),
                                   solver_bodies[slot].pressed_points);
    remove_body_if_lost(slot, body);
  }
}
