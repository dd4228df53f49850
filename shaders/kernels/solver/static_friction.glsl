// Keeps a body from creeping over a partner that turns or changes speed. Friction matches only
// velocities, so these functions adjust the partner's velocity to keep positions matched too.

// Bodies move in straight lines within a substep, so one that goes round with its partner would
// leave along the tangent. Adding this to the partner's velocity aims the body along the chord of
// the coming substep instead. Taking it away gives the chord of the substep that has just ended,
// which the relax pass must keep, so that the warm start is the whole centripetal impulse.
vec3 chord_velocity(RigidBody a, RigidBody b) {
  vec3 circling = cross(b.angular_velocity, a.center - b.center);
  vec3 slip = a.velocity - b.velocity - circling;
  // 1 for a body that goes round with its partner, and 0 for one that rolls or flies past.
  float sticking = max(1 - 4 * dot(slip, slip) / max(dot(circling, circling), 1e-12), 0);
  return cross(b.angular_velocity, circling) * (sticking * 0.5 * step_seconds());
}

// How a body was sliding over a kinematic partner when the tick began.
struct Slip {
  vec3 velocity; // at one of their contact points
  vec3 spin;     // about that point's normal
  // The substeps that friction needs to end the greater of the two, under the body's own weight.
  float substeps;
};

Slip starting_slip(ContactPair pair, ManifoldPoint point, RigidBody a, RigidBody b) {
  BodyState body = bodies[pair.a];
  vec3 arm = manifold_point_arm(pair, point, a);
  vec3 spin = body.angular_velocity - b.angular_velocity;
  vec3 velocity = body.velocity - rigid_velocity_at(b, -pair.b_center) + chord_velocity(a, b) +
                  cross(spin, arm);
  velocity = v3_reject(velocity, point.normal);
  spin = point.normal * dot(spin, point.normal);
  float grip =
      pair.friction * length(worlds[solver_bodies[pair.a].world].gravity) * substep_seconds();
  return Slip(velocity, spin, max(length(velocity), length(cross(spin, arm))) / max(grip, 1e-9));
}

// A kinematic body that is steered changes its velocity in one jump between two ticks, which no
// friction can follow without slipping. So a body that was sticking to it sees the jump as an even
// ramp over the substeps, whose slips add up to nothing.
void ramp_kinematic_velocity(ContactPair pair, ManifoldPoint point, RigidBody a,
                             inout RigidBody b) {
  Slip slip = starting_slip(pair, point, a, b);
  float substep = step_elapsed / substep_seconds() + (step_stage == STAGE_SOLVE ? step_share : 0);
  // No steeper than friction can follow, so that the body is still sticking when the tick ends.
  float steps =
      max(0.5 * (float(parameters.substeps) + step_share), slip.substeps / RAMP_GRIP_SHARE);
  float remaining = 1 - substep / steps;
  vec3 to_center = b.center - a.center - manifold_point_arm(pair, point, a);
  b.velocity += (slip.velocity + cross(slip.spin, to_center)) * remaining;
  b.angular_velocity += slip.spin * remaining;
}
