// Bounces within a refined island, at the start of a microstep. It needs solver/pair_bodies.glsl.
//
// The method is the generalized reflection of Smith, Kaufman, Vouga, Tamstorf and Grinspun (2012).
// A round marks the points that are about to strike, and solves for all of their rebound speeds at
// once. Bouncy points that are not approaching take no part, so an impact goes down a row of balls
// one round at a time. Joints and contacts with no restitution take part as they are.
//
// The reflection has no friction, and so adds no energy. Friction follows it, and can only take
// energy away. No impulse of the pass warm starts a step.
//
// During a round a PointImpulse's `approach_speed` holds the speed that a struck point is to leave
// with, or the normal impulse that any other point began with.

#define IMPACT_MARK 0u
#define IMPACT_REFLECT 1u
#define IMPACT_FINISH 2u

uint struck_points(ContactPair pair) { return pair.flags >> PAIR_STRUCK_SHIFT & 0xffu; }

// Returns whether some point is struck.
bool impact_mark(uint pair_index, ContactPair pair, RigidBody a, RigidBody b) {
  float restitution = pair.restitution;
  vec3 fall = pair_half_step_fall(pair);
  uint near = 0;
  bool strikes = false;
  KEEP_LOOP for (uint i = 0; i < pair.point_count; i++) {
    Contact contact =
        contact_from_point(pair, PAIR_POINT(pair_index, i), PAIR_IMPULSE(pair_index, i), a, b);
    ContactArms arms = contact_arms(contact, a, b);
    float speed = -dot(contact.normal, pair_relative_velocity(a, b, arms));
    float gap_left = arms.separation - speed * step_seconds();
    // The points of a face land together, however their gaps are rounded.
    near |= uint(speed > 0 && gap_left < CONTACT_SLOP) << i;
    strikes = strikes || (restitution > 0 && speed >= RESTITUTION_SPEED && gap_left < 0);
    float kick = dot(contact.normal, fall);
    PAIR_IMPULSE(pair_index, i).approach_speed =
        restitution > 0 ? max(restitution * (speed + kick) + kick, 0) : contact.normal_impulse;
  }
  uint struck = strikes ? near : 0;
  pairs[pair_index].impact_changes = float[](0, 0);
  KEEP_LOOP for (uint left = struck; left != 0; left &= left - 1) {
    PAIR_IMPULSE(pair_index, findLSB(left)).impulse = vec3(0);
  }
  pairs[pair_index].flags = pair.flags & ~(0xffu << PAIR_STRUCK_SHIFT) | struck
                                                                             << PAIR_STRUCK_SHIFT;
  return strikes;
}

// The points that a round solves.
uint impact_points(ContactPair pair) {
  return pair.restitution > 0 ? struck_points(pair) : (1u << pair.point_count) - 1;
}

// A joint undoes most of what a sweep does to a light body that strikes a heavy one, so plain
// sweeps would need several times the ratio of the masses. While a pair's changes dwindle slowly,
// it therefore repeats a share of its last step. This is the nonsmooth nonlinear conjugate gradient
// method of Silcowitz-Hansen, Niebe and Erleben (2010), for each pair by itself. `change` is what
// the sweep has added to the pair's normal impulses, and `total` their sum.
void impact_accelerate(uint pair_index, ContactPair pair, float change, float total,
                       inout RigidBody a, inout RigidBody b) {
  float last_change = pair.impact_changes[0];
  float ratio = last_change != 0 ? change / last_change : 0;
  float extra =
      ratio > 0 && ratio < 1 && total > 0 ? max(ratio * ratio * pair.impact_changes[1], -total) : 0;
  pairs[pair_index].impact_changes = float[](change, change + extra);
  KEEP_LOOP for (uint left = extra != 0 ? impact_points(pair) : 0; left != 0; left &= left - 1) {
    ManifoldPoint point = PAIR_POINT(pair_index, findLSB(left));
    vec3 stored = PAIR_IMPULSE(pair_index, findLSB(left)).impulse;
    vec3 impulse = point.normal * (dot(stored, point.normal) * extra / total);
    vec3 arm = manifold_point_arm(pair, point, a);
    pair_apply_impulse(a, b, ContactArms(arm, a.center + arm - b.center, 0), impulse);
    PAIR_IMPULSE(pair_index, findLSB(left)).impulse = stored + impulse;
  }
}

// One sweep along the normals. Returns the greatest change of a point's velocity.
float impact_reflect(uint pair_index, ContactPair pair, inout RigidBody a, inout RigidBody b) {
  float greatest = 0;
  float change = 0;
  float total = 0;
  KEEP_LOOP for (uint left = impact_points(pair); left != 0; left &= left - 1) {
    uint i = findLSB(left);
    Contact contact =
        contact_from_point(pair, PAIR_POINT(pair_index, i), PAIR_IMPULSE(pair_index, i), a, b);
    ContactArms arms = contact_arms(contact, a, b);
    float target = struck_points(pair) != 0 ? contact.approach_speed
                                            : -max(arms.separation, 0) / step_seconds();
    float before = contact.normal_impulse;
    greatest = max(greatest, contact_solve_normal(contact, a, b, arms, target));
    PAIR_IMPULSE(pair_index, i).impulse += contact.normal * (contact.normal_impulse - before);
    change += contact.normal_impulse - before;
    total += contact.normal_impulse;
  }
  if (pair_has_flag(pair, PAIR_IS_JOINTED) && struck_points(pair) != 0 &&
      greatest > SOLVER_TOLERANCE) {
    impact_accelerate(pair_index, pair, change, total, a, b);
  }
  return greatest;
}

// Applies friction at the struck points, reports the round's impulses, and forgets them.
void impact_finish(uint pair_index, ContactPair pair, inout RigidBody a, inout RigidBody b) {
  uint struck = struck_points(pair);
  KEEP_LOOP for (uint sweep = 0; sweep < IMPACT_FRICTION_SWEEPS && struck != 0; sweep++) {
    KEEP_LOOP for (uint left = struck; left != 0; left &= left - 1) {
      uint i = findLSB(left);
      ContactRow row = contact_row(
          contact_from_point(pair, PAIR_POINT(pair_index, i), PAIR_IMPULSE(pair_index, i), a, b), a,
          b, softness_rigid(), step_seconds());
      row.friction *= point_friction_share(pair, i);
      vec3 slip = axes_to_local(row.frame, pair_relative_velocity(a, b, row.arms));
      vec3 impulse = row_solve_friction(row, slip, max(row.impulse.z, 0));
      pair_apply_impulse(a, b, row.arms, axes_to_world(row.frame, impulse - row.impulse));
      PAIR_IMPULSE(pair_index, i).impulse = axes_to_world(row.frame, impulse);
    }
  }
  ImpactSum impact = pair.impact;
  KEEP_LOOP for (uint left = impact_points(pair); left != 0; left &= left - 1) {
    uint i = findLSB(left);
    ManifoldPoint point = PAIR_POINT(pair_index, i);
    PointImpulse stored = PAIR_IMPULSE(pair_index, i);
    vec3 excess =
        struck != 0
            ? stored.impulse
            : point.normal * max(dot(stored.impulse, point.normal) - stored.approach_speed, 0);
    PAIR_IMPULSE(pair_index, i).impulse = stored.impulse - excess;
    impact = impact_sum_add(impact, excess * step_share, point.normal,
                            a.center + manifold_point_arm(pair, point, a));
  }
  pairs[pair_index].impact = impact;
}

// Takes one pair through a phase of a round. Returns whether the round needs another sweep.
bool impact_visit(uint pair_index, bool is_overflow, uint phase) {
  ContactPair pair = pairs[pair_index];
  RigidBody a_before = constrained_body_load(pair.a);
  RigidBody b_before = pair_load_body_b(pair);
  if (phase == IMPACT_MARK) {
    return impact_mark(pair_index, pair, a_before, b_before);
  }
  vec2 splits = pair_mass_splits(pair, is_overflow);
  RigidBody a = a_before;
  RigidBody b = b_before;
  rigid_split_mass(a, splits.x);
  rigid_split_mass(b, splits.y);
  float change = 0;
  if (phase == IMPACT_REFLECT) {
    change = impact_reflect(pair_index, pair, a, b);
  } else {
    impact_finish(pair_index, pair, a, b);
  }
  if (!velocities_are_finite(a, b)) {
    return false;
  }
  pair_store_velocities(pair, a, b, a_before, b_before, splits, is_overflow);
  return change > SOLVER_TOLERANCE;
}
