// Which bodies turn too fast for a narrow phase that follows straight paths; see
// kernels/narrowphase/collide_turning.comp.

// `turn` is the rotation vector of one tick, in the body's own axes. A ball, a wheel, or a rod that
// spins about its length is as wide as it is long in the plane of the turn, and so never counts.
bool turns_fast(uint slot, vec3 turn) {
  Box hull = body_properties[slot].hull;
  // The hull's half sizes as seen along the axis, times the angle.
  vec3 seen = hull.extent * sqrt(turn.yzx * turn.yzx + turn.zxy * turn.zxy);
  float longest = v3_max_component(seen);
  float middle = max(min(seen.x, seen.y), min(max(seen.x, seen.y), seen.z));
  float angle = length(turn);
  float sag = 0.5 * angle * longest;
  return longest > TURNING_SLENDERNESS * middle && sag > CONTACT_SLOP &&
         sag * angle > TURNING_SAG_SHARE * middle && slot_controller(slot) == CONTROLLER_NONE &&
         !shape_has(body_properties[slot].shape_type, TRAIT_TRIANGLES) &&
         !shape_has(body_properties[slot].shape_type, TRAIT_CHILDREN);
}

// A vehicle is too thick for a rod to pass, and the ordinary narrow phase decides whether it is
// stepped alone. A compound has no probes to march.
bool is_turning_pair(uint a, uint b) {
  return (slot_has_flag(a, TICK_TURNS_FAST) || slot_has_flag(b, TICK_TURNS_FAST)) &&
         slot_controller(a) == CONTROLLER_NONE && slot_controller(b) == CONTROLLER_NONE &&
         !shape_has(body_properties[a].shape_type, TRAIT_CHILDREN) &&
         !shape_has(body_properties[b].shape_type, TRAIT_CHILDREN);
}
