// Removes the bodies that a tick has left non-finite or out of bounds.
#include "shaders/logic/report.glsl"

bool body_is_finite(Body body) {
  vec3 sum = body.position.offset + body.orientation.v + body.velocity + body.angular_velocity;
  return is_finite(sum.x + sum.y + sum.z);
}

bool world_holds(uint world, Position position) {
  return v3_largest(max(position_difference(worlds[world].low, position),
                        position_difference(position, worlds[world].high))) <= 0;
}

void remove_lost(uint slot, uint reason) {
  tags[slot].generation = 0;
  report_send(report_of(slot, reason, 0));
}

void check_for_loss(uint slot, Body body) {
  uint world = standings[slot].world;
  bool finite = body_is_finite(body);
  if (!finite || !world_holds(world, body_origin(body, solids[slot].origin))) {
    remove_lost(slot, finite ? REPORT_OUT_OF_BOUNDS : REPORT_NOT_FINITE);
  }
}
