// Reads and writes the contact keys of wheels and hover engines, which are kept in SolverBodyCold.
#ifndef JOUNCE_SHADERS_COLLIDE_FOOTING_GLSL
#define JOUNCE_SHADERS_COLLIDE_FOOTING_GLSL

#include "shaders/collide/footing.h"

// How many of one body's wheels or engines may stand on another. A hover car rides only on levels
// and kinematic bodies.
uint footing_count(uint slot, uint other) {
  bool is_floor = solids[other].form == FORM_LEVEL || (solids[other].traits & TRAIT_KINEMATIC) != 0;
  uint role = solids[slot].role;
  return role == ROLE_WHEELED ? models[tags[slot].model].wheel_count
                              : (role == ROLE_HOVER && is_floor ? SENSE_POINTS : 0);
}

void footings_clear(uint slot) {
  uint count =
      solids[slot].role == ROLE_WHEELED ? models[tags[slot].model].wheel_count : MAX_WHEELS;
  // Most vehicles have four wheels, and a run of stores with no branch between them is merged.
  UNROLL for (uint first = 0; first < MAX_WHEELS; first += 4) {
    if (first < count) {
      UNROLL for (uint i = first; i < first + 4; i++) {
        dealings[slot].footings[i] = FOOTING_NONE;
        dealings[slot].first_footings[i] = FOOTING_NONE;
        dealings[slot].debris[i] = DebrisKeys(FOOTING_NONE, FOOTING_NONE);
      }
    }
  }
}

// Keeps the higher of the stored and the new contact. If the keys have a hit, also sets `flags` in
// the vehicle's BodyTickState.
void footing_offer(uint slot, uint number, FootingKeys keys, uint flags) {
  if (keys.last != FOOTING_NONE) {
    atomicMin(dealings[slot].first_footings[number], keys.first);
    atomicMin(dealings[slot].footings[number], keys.last);
    atomicOr(standings[slot].flags, flags);
  }
}

FootingKeys footing_keys(uint slot, uint number) {
  return FootingKeys(dealings[slot].first_footings[number], dealings[slot].footings[number]);
}

// A wheel at the start of the tick.
Tread tread_of(uint slot, uint number) {
  return wheel_tread(models[tags[slot].model].wheels[number],
                     wheels[row_of(slot, number)].compression, vehicles[slot].steer_angle,
                     quat_axes(bodies[slot].orientation));
}

// Whether a body's spin moves the road plane that a wheel found on the body. The spin of a sphere
// or capsule does not.
bool turns_its_road(uint slot) { return solids[slot].radius == 0; }

// How far a wheel moves past another body in a tick.
vec3 lead_past_body(uint slot, WheelModel wheel, uint other) {
  Body body = bodies[slot];
  vec3 arm = position_difference(body.position, bodies[other].position) +
             quat_rotate(body.orientation, wheel.hub);
  vec3 turning = cross(bodies[other].angular_velocity, arm) * float(turns_its_road(other));
  return wheel_lead(wheel, body, bodies[other].velocity + turning, parameters.tick_seconds);
}

// How far a hover car moves past another body in half a tick.
vec3 engine_lead(uint slot, uint other) {
  return 0.5 * parameters.tick_seconds * (bodies[slot].velocity - bodies[other].velocity);
}

#endif
