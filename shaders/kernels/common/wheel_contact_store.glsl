// Reads and writes the contact keys of wheels and hover engines, which are kept in their kinds'
// pools.
#ifndef JOUNCE_SHADERS_KERNELS_COMMON_WHEEL_CONTACT_STORE_GLSL
#define JOUNCE_SHADERS_KERNELS_COMMON_WHEEL_CONTACT_STORE_GLSL

#include "shaders/physics/collision/wheel_contact.h"

// How many of one body's wheels or engines may stand on another. A hover car rides only on levels
// and kinematic bodies.
uint wheel_contact_count(uint slot, uint other) {
  bool is_floor = shape_has(body_properties[other].shape_type, TRAIT_TRIANGLES) ||
                  body_properties[other].body_type == BODY_KINEMATIC;
  if (slot_has_trait(slot, CONTROLLER_HAS_WHEELS)) {
    return models[slot_model(slot)].wheel_count;
  }
  return slot_has_trait(slot, CONTROLLER_HAS_ENGINES) && is_floor ? HOVER_SAMPLE_POINTS : 0;
}

void wheel_contacts_clear(uint slot) {
  uint entry = slot_entry(slot);
  uint count = models[slot_model(slot)].wheel_count;
  // Most vehicles have four wheels, and a run of stores with no branch between them is merged.
  UNROLL for (uint first = 0; first < MAX_WHEELS; first += 4) {
    if (first < count) {
      UNROLL for (uint i = first; i < first + 4; i++) {
        wheel_keys[entry].last[i] = WHEEL_CONTACT_NONE;
        wheel_keys[entry].first[i] = WHEEL_CONTACT_NONE;
        wheel_supports[entry].debris[i] = DebrisKeys(WHEEL_CONTACT_NONE, WHEEL_CONTACT_NONE);
      }
    }
  }
}

// Keeps the higher of the stored and the new contact. If the keys have a hit, also sets `flags` in
// the vehicle's BodyTickState.
void wheel_contact_add(uint slot, uint number, WheelContactKeys keys, uint flags) {
  if (keys.last != WHEEL_CONTACT_NONE) {
    uint entry = slot_entry(slot);
    atomicMin(wheel_keys[entry].first[number], keys.first);
    atomicMin(wheel_keys[entry].last[number], keys.last);
    atomicOr(tick_states[slot].flags, flags);
  }
}

void engine_contacts_clear(uint slot) {
  uint entry = slot_entry(slot);
  UNROLL for (uint i = 0; i < engine_keys[entry].floors.length(); i++) {
    engine_keys[entry].floors[i] = engine_keys[entry].walls[i] = WHEEL_CONTACT_NONE;
  }
}

// Keeps the higher of the stored and the new floor.
void engine_contact_add(uint slot, uint number, uint64_t key) {
  if (key != WHEEL_CONTACT_NONE) {
    atomicMin(engine_keys[slot_entry(slot)].floors[number], key);
  }
}

WheelContactKeys wheel_contact_keys(uint entry, uint number) {
  return WheelContactKeys(wheel_keys[entry].first[number], wheel_keys[entry].last[number]);
}

// A wheel at the start of the tick.
Tread tread_of(uint slot, uint number) {
  uint entry = slot_entry(slot);
  return wheel_tread(models[slot_model(slot)].wheels[number],
                     wheels[wheel_row_index(entry, number)].compression,
                     wheeled_states[entry].steer_angle, quat_axes(bodies[slot].orientation));
}

// Whether a body's spin moves the road plane that a wheel found on the body. The spin of a sphere
// or capsule does not, and nor does that of a cylinder which rolls.
bool spin_moves_road(uint slot) {
  vec3 spin = bodies[slot].angular_velocity;
  float axial = dot(spin, quat_axes(bodies[slot].orientation).y);
  bool rolls =
      body_properties[slot].shape_type == SHAPE_CYLINDER && axial * axial > 0.5 * dot(spin, spin);
  return body_properties[slot].radius == 0 && !rolls;
}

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
