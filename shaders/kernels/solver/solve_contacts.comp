#version 460
// The contact solver. Reads the pairs of some colours and their solver bodies. Solves them for one
// stage of a substep, and writes impulses and velocities. An invocation handles one pair.
//
// The method is Erin Catto's soft step (physics/solver/contact.h). Each substep runs:
//
// 1. Wheels and hover engines, then integrate_velocities.comp, which applies forces and the warm
// start.
// 2. Joints, then this kernel for each colour, with a soft spring against overlap (STAGE_SOLVE).
// 3. integrate_positions.comp, which integrates positions.
// 4. Joints and this kernel again without the spring, to remove the speed it gave (STAGE_RELAX).
//
// apply_restitution.comp applies restitution after the last substep, and finalize_bodies.comp
// stores the bodies.
//
// Invariants:
// - A coloured pair has its bodies to itself (colour_pairs.comp), and writes their velocities.
// - Overflow pairs run in parallel, each on a share of its bodies' mass (Tonge, Benevolenski and
//   Voroshilov's mass splitting). They add their changes to fixed-point accumulators, so the order
//   changes no result.
// - Warm starting takes no pass over the colours. The relax stage leaves each pair's impulse with
//   its bodies, and step 1 of the next substep applies it.
// - A pair whose result is not finite changes neither body.
#define SHARED_ACROSS_BARRIER coherent
#include "shaders/kernels/common/store.glsl"

#include "shaders/physics/solver/restitution.h"
#include "shaders/kernels/solver/solver_body.glsl"

#include "shaders/kernels/solver/by_colour.glsl"
#include "shaders/kernels/solver/static_friction.glsl"

// In an impact, a pair's two manifolds are solved alternately, this many times each.
#define IMPACT_TURNS 3

ContactRow rows[MANIFOLD_POINTS];
// The sum of the pair's impulses that warm start the next substep, and their moment about a's
// centre.
vec3 warm_start_impulse;
vec3 warm_start_moment;
// A bit for each point at which a jointed body and the other were separating when this stage began.
uint rebounding;

ContactRow load_row(ContactPair pair, ManifoldPoint point, PointImpulse stored, RigidBody a,
                    RigidBody b) {
  float seconds = substep_seconds();
  Softness soft = parameters.stage == STAGE_SOLVE
                      ? softness_make(pair.hertz, PAIR_DAMPING_RATIO, seconds)
                      : softness_rigid();
  ContactRow row = contact_row(contact_from_point(pair, point, stored, a, b), a, b, soft, seconds);
  float excess = min(row.arms.separation + PAIR_FIRM_DEPTH, 0);
  row.bias = max(row.bias + soft.bias_rate * excess, -CONTACT_PUSH_SPEED);
  return row;
}

// Returns the impulse to keep. An impulse that stops an impact must not warm start the next
// substep: taking it back would leave a false bounce. Nor must one that has built up while a joint
// stopped a far heavier body.
vec3 finish_row(inout ContactPair pair, uint at, ContactRow row, bool ends_substep) {
  uint bit = 1u << at;
  pair.pressed |= row.impulse.z > 0 ? bit : 0;
  vec3 impulse = axes_to_world(row.frame, row.impulse);
  if (ends_substep) {
    impulse *= float(((pair.impacting | rebounding) & bit) == 0);
    pair.impacting &= row.arms.separation < CONTACT_SLOP ? ~(pair.pressed & bit) : ~0u;
    warm_start_impulse += impulse;
    warm_start_moment += cross(row.arms.a, impulse);
  }
  return impulse;
}

void add_impacts(uint pair_index, uint count, RigidBody a) {
  ImpactSum impact = pairs[pair_index].impact;
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    if (i < count) {
      impact = impact_sum_add(impact, axes_to_world(rows[i].frame, rows[i].impulse),
                              rows[i].frame.z, a.center + rows[i].arms.a);
    }
  }
  pairs[pair_index].impact = impact;
}

// Applying an impulse through this matrix takes half the operations of going through the body's
// axes.
mat3 world_inverse_inertia(RigidBody rigid) {
  mat3 axes = mat3(rigid.axes.x, rigid.axes.y, rigid.axes.z);
  vec3 diagonal = rigid.inverse_inertia;
  mat3 tensor =
      mat3(axes[0] * diagonal.x, axes[1] * diagonal.y, axes[2] * diagonal.z) * transpose(axes);
  return mat3(tensor[0], vec3(tensor[0].y, tensor[1].yz),
              vec3(tensor[0].z, tensor[1].z, tensor[2].z));
}

float sweep_row(inout ContactRow row, inout RigidBody a, inout RigidBody b, mat3 inverse_inertia_a,
                mat3 inverse_inertia_b) {
  vec3 change = row_update_impulse(row, pair_relative_velocity(a, b, row.arms));
  vec3 impulse = axes_to_world(row.frame, change);
  a.velocity += impulse * a.inverse_mass;
  b.velocity -= impulse * b.inverse_mass;
  a.angular_velocity += inverse_inertia_a * cross(row.arms.a, impulse);
  b.angular_velocity -= inverse_inertia_b * cross(row.arms.b, impulse);
  return row_velocity_change(row, change);
}

// The rows stay in registers from one sweep to the next.
void solve_manifold(inout ContactPair pair, uint pair_index, uint manifold_index, bool is_last,
                    inout RigidBody a, inout RigidBody b) {
  Manifold manifold = manifold_table[pair_index + manifold_index];
  uint first = manifold_index * MANIFOLD_POINTS;
  uint count = pair.point_count - first;
  // Rows past the count are never used. Without a branch, the four can be computed in parallel.
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    rows[i] = load_row(pair, manifold.points[i], manifold.impulses[i], a, b);
  }
  if (pair_has_flag(pair, PAIR_IS_JOINTED)) {
    UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
      float separating_speed = dot(rows[i].frame.z, pair_relative_velocity(a, b, rows[i].arms));
      rebounding |= uint(i < count && separating_speed > JOINT_REBOUND_SPEED) << first + i;
    }
  }
  mat3 inverse_inertia_a = world_inverse_inertia(a);
  mat3 inverse_inertia_b = world_inverse_inertia(b);
  float tolerance = SOLVER_TOLERANCE;
  KEEP_LOOP for (uint left = pair.flags >> PAIR_SWEEPS_SHIFT; left > 0;) {
    float change = 0;
    UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
      if (i < count) {
        change = max(change, sweep_row(rows[i], a, b, inverse_inertia_a, inverse_inertia_b));
      }
    }
    // Clamped here, so that the next sweep stops a small fast body by its linear velocity, and not
    // by a spin that it cannot keep.
    a.angular_velocity = v3_clamp_length(a.angular_velocity, MAX_ANGULAR_SPEED);
    b.angular_velocity = v3_clamp_length(b.angular_velocity, MAX_ANGULAR_SPEED);
    tolerance = max(tolerance, PAIR_SWEEP_GAIN * change);
    left = change > tolerance ? left - 1 : 0;
  }
  bool ends_substep = is_last && parameters.stage != STAGE_SOLVE;
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    if (i < count) {
      manifold_table[pair_index + manifold_index].impulses[i] = PointImpulse(
          finish_row(pair, first + i, rows[i], ends_substep), manifold.impulses[i].approach_speed);
    }
  }
  if (ends_substep && pair_has_flag(pair, PAIR_REPORTS)) {
    add_impacts(pair_index, count, a);
  }
}

void add_warm_start(uint slot, RigidBody change) {
  vec3 velocity = solver_bodies[slot].warm_start_velocity + change.velocity;
  vec3 spin = solver_bodies[slot].warm_start_angular_velocity + change.angular_velocity;
  solver_bodies[slot].warm_start_velocity = velocity;
  solver_bodies[slot].warm_start_angular_velocity = spin;
}

// Adds the work of the warm start that the bodies have just had, for physics/solver/restitution.h.
void add_warm_start_work(uint pair_index, ContactPair pair, RigidBody a, RigidBody b) {
  RigidBody a_cold = a;
  RigidBody b_cold = b;
  KEEP_LOOP for (uint i = 0; i < pair.point_count; i++) {
    vec3 arm = manifold_point_arm(pair, PAIR_POINT(pair_index, i), a);
    pair_apply_impulse(a_cold, b_cold, ContactArms(arm, a.center + arm - b.center, 0),
                       -PAIR_IMPULSE(pair_index, i).impulse);
  }
  pairs[pair_index].work += pair_work(a_cold, a, b_cold, b);
}

void solve_pair(uint pair_index, bool is_overflow) {
  ContactPair pair = pairs[pair_index];
  RigidBody a_before = solver_body_load(pair.a);
  RigidBody b_before = pair_load_body_b(pair);
  if (pair_has_flag(pair, PAIR_RAMPS)) {
    ramp_kinematic_velocity(pair, PAIR_POINT(pair_index, 0), a_before, b_before);
  }
  if (pair_has_flag(pair, PAIR_BOUNCES) && parameters.stage == STAGE_SOLVE) {
    add_warm_start_work(pair_index, pair, a_before, b_before);
  }
  vec2 splits = pair_mass_splits(pair, is_overflow);
  RigidBody a = a_before;
  RigidBody b = b_before;
  rigid_split_mass(a, splits.x);
  rigid_split_mass(b, splits.y);

  warm_start_impulse = warm_start_moment = vec3(0);
  rebounding = 0;
  uint manifolds = pair.point_count > MANIFOLD_POINTS ? 2 : 1;
  uint turns = manifolds == 2 && pair.impacting != 0 ? 2 * IMPACT_TURNS : manifolds;
  vec3 chord = chord_velocity(a, b) * (parameters.stage == STAGE_SOLVE ? 1 : -1);
  b.velocity += chord;
  KEEP_LOOP for (uint turn = 0; turn < turns; turn++) {
    solve_manifold(pair, pair_index, turn & manifolds - 1, turn + manifolds >= turns, a, b);
  }
  b.velocity -= chord;
  if (!velocities_are_finite(a, b)) {
    pairs[pair_index].pressed = 0;
    return;
  }
  pairs[pair_index].pressed = pair.pressed;
  pairs[pair_index].impacting = pair.impacting;
  if (pair_has_flag(pair, PAIR_BOUNCES)) {
    pairs[pair_index].work += pair_work(a_before, a, b_before, b);
  }
  if (!is_overflow) {
    store_velocities(pair, a, b);
  }

  keep_velocity_change(a, a_before, splits.x, is_overflow);
  keep_velocity_change(b, b_before, splits.y, is_overflow);
  if (parameters.stage == STAGE_RELAX) {
    rigid_apply_impulse(a, warm_start_impulse, warm_start_moment);
    rigid_apply_impulse(b, -warm_start_impulse,
                        cross(b.center - a.center, warm_start_impulse) - warm_start_moment);
  }
  if (is_overflow) {
    pair_accumulate_velocities(pair, a, b);
  } else if (parameters.stage == STAGE_RELAX && pair.pressed != 0) {
    add_warm_start(pair.a, a);
    if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
      add_warm_start(pair.b, b);
    }
  }
  if (parameters.stage == STAGE_LAST_RELAX && pair.pressed != 0) {
    atomicAdd(solver_bodies[pair.a].pressed_points, bitCount(pair.pressed));
    if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
      atomicAdd(solver_bodies[pair.b].pressed_points, bitCount(pair.pressed));
    }
  }
}
