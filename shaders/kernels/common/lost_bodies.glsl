// Removes the bodies that a tick has left non-finite or out of bounds.
#include "shaders/kernels/common/report.glsl"

bool body_is_finite(BodyState body) {
  vec3 sum = body.position.offset + body.orientation.v + body.velocity + body.angular_velocity;
  return is_finite(sum.x + sum.y + sum.z);
}

bool world_contains(uint world, Position position) {
  return v3_max_component(max(position_difference(worlds[world].low, position),
                              position_difference(position, worlds[world].high))) <= 0;
}

void remove_lost_body(uint slot, uint reason) {
  body_headers[slot].generation = 0;
  report_send(report_make(slot, reason, 0));
}

void remove_body_if_lost(uint slot, BodyState body) {
  uint world = tick_states[slot].world;
  bool finite = body_is_finite(body);
  if (!finite || !world_contains(world, body_origin(body, body_properties[slot].origin))) {
    remove_lost_body(slot, finite ? REPORT_OUT_OF_BOUNDS : REPORT_NOT_FINITE);
  }
}
