// What all code that solves a pair shares. It needs solver_body.glsl.

// A manifold point as a Contact, at the bodies' current poses.
Contact contact_from_point(ContactPair pair, ManifoldPoint point, PointImpulse stored, RigidBody a,
                           RigidBody b) {
  vec3 normal = point.normal;
  vec3 on_a = point.anchor_a - axes_to_local(a.axes, normal) * pair.a_radius;
  vec3 on_b = point.anchor_b + axes_to_local(b.axes, normal) * point.clearance;
  if (pair_has_flag(pair, PAIR_FOLLOWS_B)) {
    vec3 drift = b.center + axes_to_world(b.axes, on_b) - a.center - axes_to_world(a.axes, on_a);
    on_a += axes_to_local(a.axes, v3_reject(drift, normal));
  }
  return Contact(on_a, on_b, normal, pair.friction, dot(stored.impulse, normal), stored.impulse,
                 stored.approach_speed, true);
}

// How many pairs push each of a pair's bodies in parallel, and so share its mass.
vec2 pair_mass_splits(ContactPair pair, bool is_overflow) {
  vec2 splits = vec2(1);
  if (is_overflow) {
    splits = vec2(solver_bodies[pair.a].overflow_pairs,
                  pair_has_flag(pair, PAIR_B_DYNAMIC) ? solver_bodies[pair.b].overflow_pairs : 1);
  }
  return splits;
}

// A body that has become non-finite must not pass that on.
bool velocities_are_finite(RigidBody a, RigidBody b) {
  return is_finite(dot(a.velocity + b.velocity + a.angular_velocity + b.angular_velocity, vec3(1)));
}

void store_velocities(ContactPair pair, RigidBody a, RigidBody b) {
  solver_body_store_velocity(pair.a, a);
  if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
    solver_body_store_velocity(pair.b, b);
  }
}

// Replaces the velocities in `now` with their change since `before`, scaled from the split mass to
// the whole body. A coloured pair has already stored its change, and gets zero.
void keep_velocity_change(inout RigidBody now, RigidBody before, float splits, bool is_overflow) {
  float scale = is_overflow ? 1 / splits : 0;
  now.velocity = (now.velocity - before.velocity) * scale;
  now.angular_velocity = (now.angular_velocity - before.angular_velocity) * scale;
  now.inverse_mass = before.inverse_mass;
  now.inverse_inertia = before.inverse_inertia;
}

// Stores a coloured pair's velocities, or accumulates an overflow pair's change of them.
void pair_store_velocities(ContactPair pair, RigidBody a, RigidBody b, RigidBody a_before,
                           RigidBody b_before, vec2 splits, bool is_overflow) {
  if (is_overflow) {
    keep_velocity_change(a, a_before, splits.x, true);
    keep_velocity_change(b, b_before, splits.y, true);
    pair_accumulate_velocities(pair, a, b);
  } else {
    store_velocities(pair, a, b);
  }
}
