// Selects the pairs in which kernels/narrowphase/cast_wheels_bodies.glsl has work. In a traffic jam
// there are hardly any.
#include "shaders/kernels/common/wheel_contact_store.glsl"

// Whether every upward face of a box is above a vehicle's wheels, as the roof of the next car is.
bool box_is_above_wheels(uint slot, uint other) {
  BodyState body = bodies[slot];
  vec3 up = quat_axes(body.orientation).y;
  SweptBox box = swept_box_of(bodies[other], SHAPE_BOX, body_properties[other].hull, body.position);
  vec3 facing = abs(up * box.axes);
  vec3 rises = facing * box.extent;
  // A face's lowest corner is up along that face's own axis, and down along the other two.
  vec3 of_floors = mix(vec3(1e30), rises, greaterThan(facing, vec3(WHEEL_MIN_COSINE)));
  float lowest =
      dot(up, box.center) - 2 * v3_max_component(-of_floors) - (rises.x + rises.y + rises.z);
  float closing = max(dot(up, body.velocity * parameters.tick_seconds - box.translation), 0);
  return lowest > models[slot_model(slot)].wheel_top + closing + box.angular_reach;
}

// Levels have a kernel of their own.
bool wheels_may_hit(uint slot, uint other) {
  uint shape_type = body_properties[other].shape_type;
  return wheel_contact_count(slot, other) > 0 && !shape_has(shape_type, TRAIT_TRIANGLES) &&
         !(slot_has_trait(slot, CONTROLLER_HAS_WHEELS) && shape_has(shape_type, TRAIT_FILLS_HULL) &&
           box_is_above_wheels(slot, other));
}

bool vehicle_is_overturned(uint slot) {
  return slot_has_trait(slot, CONTROLLER_HAS_WHEELS) &&
         is_overturned(quat_axes(bodies[slot].orientation),
                       -v3_unit(worlds[tick_states[slot].world].gravity));
}

bool is_wheel_pair(uint a, uint b) {
  return wheels_may_hit(a, b) || wheels_may_hit(b, a) || vehicle_is_overturned(a) ||
         vehicle_is_overturned(b);
}
