// Selects the pairs in which shaders/collide/wheel_casts.comp has work. In a traffic jam there are
// hardly any.
#include "shaders/collide/footing.glsl"

// Whether every upward face of a box is above a vehicle's wheels, as the roof of the next car is.
bool is_too_tall(uint slot, uint other) {
  Body body = bodies[slot];
  vec3 up = quat_axes(body.orientation).y;
  Swept box = swept_of(bodies[other], FORM_BOX, solids[other].hull, body.position);
  vec3 facing = abs(up * box.axes);
  vec3 rises = facing * box.extent;
  // A face's lowest corner is up along that face's own axis, and down along the other two.
  vec3 of_floors = mix(vec3(1e30), rises, greaterThan(facing, vec3(WHEEL_MIN_COSINE)));
  float lowest = dot(up, box.center) - 2 * v3_largest(-of_floors) - (rises.x + rises.y + rises.z);
  float closing = max(dot(up, body.velocity * parameters.tick_seconds - box.move), 0);
  return lowest > models[tags[slot].model].wheel_top + closing + box.swing;
}

// Levels have a kernel of their own.
bool wheels_may_meet(uint slot, uint other) {
  uint shape_type = solids[other].form;
  return footing_count(slot, other) > 0 && shape_type != FORM_LEVEL &&
         !(solids[slot].role == ROLE_WHEELED && shape_type == FORM_BOX && is_too_tall(slot, other));
}

bool vehicle_is_overturned(uint slot) {
  return solids[slot].role == ROLE_WHEELED &&
         is_overturned(quat_axes(bodies[slot].orientation),
                       -v3_unit(worlds[standings[slot].world].gravity));
}

bool is_wheel_pair(uint a, uint b) {
  return wheels_may_meet(a, b) || wheels_may_meet(b, a) || vehicle_is_overturned(a) ||
         vehicle_is_overturned(b);
}
