#version 460
// Reads the solver bodies. Writes them back to the store, moves kinematic bodies, counts down
// forces, and reports the bodies that it removes. An invocation handles one slot.
#include "shaders/page.glsl"

#include "shaders/losses.glsl"
#include "shaders/solve/mover.glsl"

void integrate_kinematic(uint slot) {
  Body body = bodies[slot];
  body.position = position_move(body.position, body.velocity * parameters.tick_seconds);
  KEEP_LOOP for (uint i = 0; i < parameters.substeps; i++) {
    body.orientation = quat_turn(body.orientation, body.angular_velocity * substep_seconds());
  }
  bodies[slot] = body;
  check_for_loss(slot, body);
}

void main() {
  uint slot = page_slot(pages[page_number()]);
  if (counters.overflowed != 0) {
    return;
  }
  if (slot_is(slot, IS_NOT_FINITE)) {
    remove_lost(slot, REPORT_NOT_FINITE);
  }
  if (!slot_is(slot, IS_LIVE) || slot_is(slot, IS_ASLEEP)) {
    return;
  }
  bool counts_down = (solids[slot].traits & TRAIT_FORCED) != 0 && extras[slot].force.ticks > 0;
  if (solids[slot].role == ROLE_STATIC && (counts_down || drifts(slot))) {
    counters.has_restless_fixture = 1;
  }
  if (counts_down && --extras[slot].force.ticks == 0) {
    solids[slot].traits &= ~TRAIT_FORCED;
  }
  if (drifts(slot)) {
    integrate_kinematic(slot);
  }
  if (slot_is(slot, IS_JOINED)) {
    Rigid rigid = mover_collect(slot);
    rigid_limit_velocities(rigid);
    Body body = Body(position_move(bodies[slot].position, rigid.center),
                     quat_multiply(rigid.orientation, quat_inverse(solids[slot].principal)),
                     rigid.velocity, rigid.angular_velocity);
    bodies[slot] = body;
    vehicles[slot].hull_contacts = movers[slot].pressed;
    check_for_loss(slot, body);
  }
}
