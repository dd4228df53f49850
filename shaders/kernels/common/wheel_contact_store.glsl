// Reads and writes the contact keys of wheels and hover engines, which are kept in SolverBodyCold.
#ifndef JOUNCE_SHADERS_KERNELS_COMMON_WHEEL_CONTACT_STORE_GLSL
#define JOUNCE_SHADERS_KERNELS_COMMON_WHEEL_CONTACT_STORE_GLSL

#include "shaders/physics/collision/wheel_contact.h"

// How many of one body's wheels or engines may stand on another. A hover car rides only on levels
// and kinematic bodies.
uint wheel_contact_count(uint slot, uint other) {
  bool is_floor = shape_has(body_properties[other].shape_type, TRAIT_TRIANGLES) ||
                  (body_properties[other].flags & BODY_FLAG_KINEMATIC) != 0;
  uint role = body_properties[slot].role;
  return role == ROLE_WHEELED ? models[body_headers[slot].model].wheel_count
                              : (role == ROLE_HOVER && is_floor ? HOVER_SAMPLE_POINTS : 0);
}

void wheel_contacts_clear(uint slot) {
  uint count = body_properties[slot].role == ROLE_WHEELED
                   ? models[body_headers[slot].model].wheel_count
                   : MAX_WHEELS;
  // Most vehicles have four wheels, and a run of stores with no branch between them is merged.
  UNROLL for (uint first = 0; first < MAX_WHEELS; first += 4) {
    if (first < count) {
      UNROLL for (uint i = first; i < first + 4; i++) {
        solver_bodies_cold[slot].wheel_contacts[i] = WHEEL_CONTACT_NONE;
        solver_bodies_cold[slot].first_wheel_contacts[i] = WHEEL_CONTACT_NONE;
        solver_bodies_cold[slot].debris[i] = DebrisKeys(WHEEL_CONTACT_NONE, WHEEL_CONTACT_NONE);
      }
    }
  }
}

// Keeps the higher of the stored and the new contact. If the keys have a hit, also sets `flags` in
// the vehicle's BodyTickState.
void wheel_contact_add(uint slot, uint number, WheelContactKeys keys, uint flags) {
  if (keys.last != WHEEL_CONTACT_NONE) {
    atomicMin(solver_bodies_cold[slot].first_wheel_contacts[number], keys.first);
    atomicMin(solver_bodies_cold[slot].wheel_contacts[number], keys.last);
    atomicOr(tick_states[slot].flags, flags);
  }
}

WheelContactKeys wheel_contact_keys(uint slot, uint number) {
  return WheelContactKeys(solver_bodies_cold[slot].first_wheel_contacts[number],
                          solver_bodies_cold[slot].wheel_contacts[number]);
}

// A wheel at the start of the tick.
Tread tread_of(uint slot, uint number) {
  return wheel_tread(models[body_headers[slot].model].wheels[number],
                     wheels[slot_row_index(slot, number)].compression, vehicles[slot].steer_angle,
                     quat_axes(bodies[slot].orientation));
}

// Whether a body's spin moves the road plane that a wheel found on the body. The spin of a sphere
// or capsule does not.
bool spin_moves_road(uint slot) { return body_properties[slot].radius == 0; }

// How far a wheel moves past another body in a tick.
vec3 wheel_travel_past_body(uint slot, WheelModel wheel, uint other) {
  BodyState body = bodies[slot];
  vec3 arm = position_difference(body.position, bodies[other].position) +
             quat_rotate(body.orientation, wheel.hub);
  vec3 turning = cross(bodies[other].angular_velocity, arm) * float(spin_moves_road(other));
  return wheel_hub_travel(wheel, body, bodies[other].velocity + turning, parameters.tick_seconds);
}

// How far a hover car moves past another body in half a tick.
vec3 engine_travel_past_body(uint slot, uint other) {
  return 0.5 * parameters.tick_seconds * (bodies[slot].velocity - bodies[other].velocity);
}

#endif
