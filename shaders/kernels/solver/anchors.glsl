// Fixes a point of the narrow phase in its two bodies. It needs solver_body.glsl.

// In the body's axes: a point as it is, or on a round body the nearest point of its core.
vec3 anchor_of(RigidBody rigid, vec3 point, vec2 radius_and_core) {
  vec3 local = axes_to_local(rigid.axes, point - rigid.center);
  float core = radius_and_core.y;
  return radius_and_core.x > 0 ? vec3(0, clamp(local.y, -core, core), 0) : local;
}

vec2 radius_and_core_of(uint slot) {
  return vec2(body_properties[slot].radius,
              body_properties[slot].hull.extent.y - body_properties[slot].radius);
}

// Takes a point as the narrow phase leaves it, and returns it as the solver takes it. `round_a` and
// `round_b` are from radius_and_core_of, and zero for a body that is static.
ManifoldPoint point_with_anchors(ContactPair pair, ManifoldPoint point, RigidBody a, RigidBody b,
                                 vec2 round_a, vec2 round_b) {
  float separation = point.clearance;
  float resolved = float(pair_has_flag(pair, PAIR_HAS_SURFACES));
  vec3 into_b = resolved > 0 ? point.anchor_b : vec3(0);
  point.anchor_a = anchor_of(a, point.anchor_a + point.normal * pair.a_radius * resolved,
                             round_a * (1 - resolved));
  vec3 on_a = a.center + manifold_point_arm(pair, point, a);
  point.anchor_b =
      anchor_of(b, on_a - point.normal * separation + into_b, round_b * (1 - resolved));
  point.clearance =
      dot(point.normal, on_a - b.center - axes_to_world(b.axes, point.anchor_b)) - separation;
  return point;
}
