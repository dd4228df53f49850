// What the kernels that solve pairs colour by colour share. Each defines solve_pair. `first` and
// `count` are the colours of a dispatch.
//
// Many workgroups share one colour, or one workgroup takes several colours in turn. Both run this
// same code, so the choice, which depends on the other worlds too, cannot change a bit of the
// result.

layout(local_size_x_id = SIZE_CONTACTS) in;

void solve_pair(uint pair_index, bool is_overflow);

// A manifold point as a Contact, at the bodies' current poses.
Contact contact_from_point(ContactPair pair, ManifoldPoint point, PointImpulse stored, RigidBody a,
                           RigidBody b) {
  vec3 normal = point.normal;
  return Contact(point.anchor_a - axes_to_local(a.axes, normal) * pair.a_radius,
                 point.anchor_b + axes_to_local(b.axes, normal) * point.clearance, normal,
                 pair.friction, dot(stored.impulse, normal), stored.impulse, stored.approach_speed,
                 true);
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

void main() {
  uint wanted = ~0u >> (COLOUR_COUNT - parameters.count) << parameters.first;
  KEEP_LOOP for (uint left = counters.colours & wanted; left != 0; left &= left - 1) {
    uint colour = findLSB(left);
    uint start = counters.colour_starts[colour];
    FOR_GRID_STRIDE(at, counters.coloured[colour].count) {
      solve_pair(lists[start + at], colour == COLOUR_OVERFLOW);
    }
    if (bitCount(left) > 1) {
      groupMemoryBarrier();
      barrier();
    }
  }
}
