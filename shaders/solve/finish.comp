#version 460
// Reads movers and spots. Writes the bodies, and what each remembers of the pairs that it owns, and
// lists those that it removes. An invocation handles one slot.
#include "shaders/page.glsl"

#include "shaders/losses.glsl"
#include "shaders/solve/memory.glsl"
#include "shaders/solve/mover.glsl"

void remember(uint slot) {
  uint count = 0;
  KEEP_LOOP for (uint number = standings[slot].first_pair; number < standings[slot].pair_end;
                 number += pairs[number].manifolds) {
    Pair pair = pairs[number];
    uint other = memory_name(pair.a == slot ? pair.b : pair.a);
    float scale = place_scale(pair.a);
    Quat orientation = movers[pair.a].orientation;
    KEEP_LOOP for (uint left = pair.pressed; left != 0 && count < MEMORY_LENGTH; left &= left - 1) {
      uint at = findLSB(left);
      Spot spot = SPOT(number, at);
      vec3 impulse = PUSH(number, at).impulse;
      if (impulse != vec3(0)) {
        vec3 arm = quat_rotate(orientation, spot.anchor_a) - spot.normal * pair.a_radius;
        memories[row_of(slot, count++)] = Memory(other, place_pack(arm, scale), impulse);
      }
    }
  }
  standings[slot].memory_count = count;
}

void drift(uint slot) {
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
  if (!slot_is(slot, IS_LIVE) || standings[slot].rest.asleep != 0) {
    return;
  }
  remember(slot);
  bool counts_down = (solids[slot].traits & TRAIT_FORCED) != 0 && extras[slot].force.ticks > 0;
  if (solids[slot].role == ROLE_STATIC && (counts_down || drifts(slot))) {
    counters.has_restless_fixture = 1;
  }
  if (counts_down && --extras[slot].force.ticks == 0) {
    solids[slot].traits &= ~TRAIT_FORCED;
  }
  if (drifts(slot)) {
    drift(slot);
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
