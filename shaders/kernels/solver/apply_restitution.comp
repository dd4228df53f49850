#version 460
// Reads the pairs of some colours after the last substep, with the work that each has done. Applies
// restitution to the velocities of those that stopped an impact; see physics/solver/restitution.h.
// An invocation handles one pair.
#define SHARED_ACROSS_BARRIER coherent
#include "shaders/kernels/common/store.glsl"

#include "shaders/physics/solver/restitution.h"
#include "shaders/kernels/solver/solver_body.glsl"

#include "shaders/kernels/solver/pair_bodies.glsl"
#include "shaders/kernels/solver/pair_order.glsl"

// Along each point's normal. They do not warm start the next tick.
float bounce_impulses[PAIR_MAX_POINTS];

void solve_restitution(uint pair_index, ContactPair pair, inout RigidBody a, inout RigidBody b,
                       float restitution) {
  UNROLL for (uint i = 0; i < PAIR_MAX_POINTS; i++) { bounce_impulses[i] = 0; }
  float change = 1;
  KEEP_LOOP for (uint sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE; sweep++) {
    change = 0;
    KEEP_LOOP for (uint left = pair.pressed; left != 0; left &= left - 1) {
      uint at = findLSB(left);
      Contact contact =
          contact_from_point(pair, PAIR_POINT(pair_index, at), PAIR_IMPULSE(pair_index, at), a, b);
      contact.normal_impulse = bounce_impulses[at];
      change = max(change, contact_apply_restitution(contact, a, b, restitution));
      bounce_impulses[at] = contact.normal_impulse;
    }
  }
}

void add_impacts(uint pair_index, ContactPair pair, RigidBody a, float fraction) {
  ImpactSum impact = pair.impact;
  KEEP_LOOP for (uint i = 0; i < pair.point_count; i++) {
    ManifoldPoint point = PAIR_POINT(pair_index, i);
    impact = impact_sum_add(impact, point.normal * bounce_impulses[i] * fraction, point.normal,
                            a.center + manifold_point_arm(pair, point, a));
  }
  pairs[pair_index].impact = impact;
}

void solve_pair(uint pair_index, ContactPair pair, bool is_overflow) {
  if (device_may_wait != 0) {
    wait_for_earlier_pairs(pair, earlier_colours(pair));
  }
  if (!pair_has_flag(pair, PAIR_BOUNCES) || pair.pressed == 0) {
    return;
  }
  RigidBody a_before = solver_body_load(pair.a);
  RigidBody b_before = pair_load_body_b(pair);
  vec3 fall = pair_half_step_fall(pair);
  b_before.velocity -= fall;
  vec2 splits = pair_mass_splits(pair, is_overflow);
  RigidBody a = a_before;
  RigidBody b = b_before;
  rigid_split_mass(a, splits.x);
  rigid_split_mass(b, splits.y);

  float restitution = pair.restitution;
  solve_restitution(pair_index, pair, a, b, restitution);
  float fraction = restitution_limit_energy(
      a_before, a, b_before, b, pair_work(a_before, a, b_before, b), pair.work, restitution);
  if (!velocities_are_finite(a, b)) {
    return;
  }
  if (pair_has_flag(pair, PAIR_REPORTS)) {
    add_impacts(pair_index, pair, a, fraction);
  }
  b.velocity += fall;
  b_before.velocity += fall;
  pair_store_velocities(pair, a, b, a_before, b_before, splits, is_overflow);
}

#include "shaders/kernels/solver/by_colour.glsl"
