// The contact solver: one pair for one stage of a step. It needs solver_body.glsl.
//
// The method is Erin Catto's soft step (physics/solver/contact.h). Each substep runs:
//
// 1. Wheels and hover engines, then integrate_velocities.comp, which applies forces and the warm
// start.
// 2. Joints, then the pairs of each colour, with a soft spring against overlap (STAGE_SOLVE).
// 3. integrate_positions.comp, which integrates positions.
// 4. Joints and pairs again without the spring, to remove the speed it gave (STAGE_RELAX).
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
#include "shaders/physics/solver/restitution.h"
#include "shaders/kernels/solver/pair_bodies.glsl"
#include "shaders/kernels/solver/pair_order.glsl"
#include "shaders/kernels/solver/static_friction.glsl"

// In an impact, a pair's two manifolds are solved alternately, this many times each.
#define IMPACT_TURNS 3

ContactRow rows[MANIFOLD_POINTS];
vec4 approach_speeds; // of their points, which are stored with the impulses
// The sum of the pair's impulses that warm start the next substep, and their moment about a's
// centre.
vec3 warm_start_impulse;
vec3 warm_start_moment;
// The share of the pair's impulses that warm starts the next step; see limit_warm_start.
float warm_start_share;
float total_normal_impulse;

bool is_clamped(ContactPair pair) { return pair_has_flag(pair, PAIR_IS_CLAMPED); }

Softness pair_softness(ContactPair pair) {
  return step_stage == STAGE_SOLVE ? softness_make(pair.hertz, PAIR_DAMPING_RATIO, step_seconds())
                                   : softness_rigid();
}

ContactRow load_row(ContactPair pair, ManifoldPoint point, PointImpulse stored, RigidBody a,
                    RigidBody b) {
  float seconds = step_seconds();
  Softness soft = pair_softness(pair);
  // soften_patch makes a clamped pair yield.
  soft = Softness(soft.bias_rate, is_clamped(pair) ? 1 : soft.mass_scale,
                  is_clamped(pair) ? 0 : soft.impulse_scale);
  ContactRow row = contact_row(contact_from_point(pair, point, stored, a, b), a, b, soft, seconds);
  float excess = is_clamped(pair) ? 0 : min(row.arms.separation + PAIR_FIRM_DEPTH, 0);
  row.bias = max(row.bias + soft.bias_rate * excess, -PAIR_PUSH_SPEED);
#ifdef REFINED
  // A point that is about to bounce is left to the next microstep's impact pass.
  if (step_stage != STAGE_SOLVE && pair.restitution > 0 && row.arms.separation > 0 &&
      dot(row.frame.z, pair_relative_velocity(a, b, row.arms)) <= -RESTITUTION_SPEED) {
    row.bias = 2 * MAX_SPEED;
  }
#endif
  return row;
}

// Returns the impulse to keep. An impulse that stops an impact must not warm start the next
// substep: taking it back would leave a false bounce.
vec3 finish_row(inout ContactPair pair, uint at, ContactRow row, bool ends_substep) {
  uint bit = 1u << at;
  pair.pressed |= row.impulse.z > 0 ? bit : 0;
  vec3 impulse = axes_to_world(row.frame, row.impulse);
  if (ends_substep) {
    impulse *= (pair.impacting & bit) == 0 ? warm_start_share : 0;
    bool has_landed = row.arms.separation < CONTACT_SLOP && !pair_has_flag(pair, PAIR_TURNS_FAST);
    pair.impacting &= has_landed ? ~(pair.pressed & bit) : ~0u;
    warm_start_impulse += impulse;
    warm_start_moment += cross(row.arms.a, impulse);
  }
  return impulse;
}

void add_impacts(uint pair_index, uint count, RigidBody a) {
  ImpactSum impact = pairs[pair_index].impact;
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    if (i < count) {
      impact = impact_sum_add(impact, axes_to_world(rows[i].frame, rows[i].impulse) * step_share,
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

// Where sweeps cannot stop a heavy body at once, as on light ones or against a joint, the impulses
// build up over several steps like a spring's force. Left to unwind they would throw the body back
// as fast as it came. So a pair whose loaded points are already parting gives up its warm start.
// That would let a pile that is too soft for its weight sink further with each of its bounces.
void limit_warm_start(uint count, RigidBody a, RigidBody b) {
  float total = 1e-30;
  float power = 0;
  float greatest_kick = 1e-30; // m/s: what a point's impulse does to the pair by itself
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    if (i < count) {
      total += rows[i].impulse.z;
      power += rows[i].impulse.z * dot(rows[i].frame.z, pair_relative_velocity(a, b, rows[i].arms));
      greatest_kick = max(greatest_kick, rows[i].impulse.z * rows[i].normal_inverse_mass.z);
    }
  }
  float share = (REBOUND_FULL_SPEED - power / total) / (REBOUND_FULL_SPEED - REBOUND_START_SPEED);
  warm_start_share = min(warm_start_share, max(share, REBOUND_KEPT_SPEED / greatest_kick));
}

// Applies impulses along the normals of a manifold's first `count` points.
void apply_normal_impulses(vec4 sizes, uint count, inout RigidBody a, inout RigidBody b) {
  vec3 impulse = vec3(0);
  vec3 moment = vec3(0);
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    if (i < count) {
      impulse += rows[i].frame.z * sizes[i];
      moment += cross(rows[i].arms.a, rows[i].frame.z) * sizes[i];
    }
  }
  rigid_apply_impulse(a, impulse, moment);
  rigid_apply_impulse(b, -impulse, cross(b.center - a.center, impulse) - moment);
}

// A clamped pair yields as a whole: its points may sink as fast as the share `give` of all its
// impulses would part them. That goes into their targets, so that a pair at rest changes no
// impulse. Taking the share back after the sweeps would leave friction a slip in every step.
void soften_patch(float give, uint count, RigidBody a, RigidBody b) {
  a.velocity = a.angular_velocity = b.velocity = b.angular_velocity = vec3(0);
  vec4 impulses = vec4(rows[0].impulse.z, rows[1].impulse.z, rows[2].impulse.z, rows[3].impulse.z);
  apply_normal_impulses(impulses * give, count, a, b);
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    rows[i].bias += dot(rows[i].frame.z, pair_relative_velocity(a, b, rows[i].arms));
  }
}

// With added inertia the points' rows are nearly alike, and sweeps would take long to find the
// torque that stops a tilt. So a clamped pair first solves its loaded points as one patch, for the
// approach and both tilts.
void solve_patch(uint count, inout RigidBody a, inout RigidBody b) {
  vec4 loaded;
  mat4x2 offsets; // in the plane of the contact
  vec4 errors;
  float inverse_mass = 1e-30;
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    bool is_loaded = i < count && rows[i].impulse.z > 0;
    loaded[i] = float(is_loaded);
    offsets[i] = is_loaded ? axes_to_local(rows[0].frame, rows[i].arms.a).xy : vec2(0);
    errors[i] =
        is_loaded ? dot(rows[i].frame.z, pair_relative_velocity(a, b, rows[i].arms)) + rows[i].bias
                  : 0;
    inverse_mass += is_loaded ? rows[i].normal_inverse_mass.z : 0;
  }
  float points = max(dot(loaded, loaded), 1);
  offsets -= outerProduct(offsets * loaded / points, loaded);
  mat2 spread = offsets * transpose(offsets);
  mat2 inverse_spread = inverse(spread + mat2(1e-3 * (spread[0][0] + spread[1][1]) + 1e-12));
  float inverse_inertia = v3_max_component(a.inverse_inertia) + v3_max_component(b.inverse_inertia);
  vec4 changes =
      -(inverse_spread * (inverse_spread * (offsets * errors))) * offsets / inverse_inertia -
      loaded * dot(errors, loaded) / (points * inverse_mass);
  float share = 1; // no point may come to pull
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    share = changes[i] < 0 ? min(share, rows[i].impulse.z / -changes[i]) : share;
  }
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) { rows[i].impulse.z += changes[i] * share; }
  apply_normal_impulses(changes * share, count, a, b);
}

// Outside refined islands this reads only the bodies' poses.
void load_rows(ContactPair pair, Manifold manifold, uint first, RigidBody a, RigidBody b) {
  // Rows past the count are never used. Without a branch, the four can be computed in parallel.
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    rows[i] = load_row(pair, manifold.points[i], manifold.impulses[i], a, b);
    rows[i].friction *= point_friction_share(pair, first + i);
    approach_speeds[i] = manifold.impulses[i].approach_speed;
  }
  if (is_clamped(pair)) {
    soften_patch(pair_softness(pair).impulse_scale, pair.point_count - first, a, b);
  }
}

// The rows stay in registers from one sweep to the next.
void solve_manifold(inout ContactPair pair, uint pair_index, uint manifold_index, bool is_last,
                    inout RigidBody a, inout RigidBody b) {
  uint first = manifold_index * MANIFOLD_POINTS;
  uint count = pair.point_count - first;
  if (step_is_stiff || pair_has_flag(pair, PAIR_IS_JOINTED)) {
    limit_warm_start(count, a, b);
  }
  if (is_clamped(pair)) {
    solve_patch(count, a, b);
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
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    total_normal_impulse += is_last && i < count ? rows[i].impulse.z : 0;
  }
  bool ends_substep = is_last && step_stage != STAGE_SOLVE;
  UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
    if (i < count) {
      manifold_table[pair_index + manifold_index].impulses[i] =
          PointImpulse(finish_row(pair, first + i, rows[i], ends_substep), approach_speeds[i]);
    }
  }
  if (ends_substep && pair_has_flag(pair, PAIR_REPORTS)) {
    add_impacts(pair_index, count, a);
  }
}

// Solves the torque that opposes the pair's relative spin, about any axis. Returns its total.
vec3 resist_rolling(uint pair_index, inout RigidBody a, inout RigidBody b) {
  vec3 spin = a.angular_velocity - b.angular_velocity;
  vec3 axis = v3_unit(spin);
  float inverse_inertia = dot(axis, axes_apply(a.axes, a.inverse_inertia, axis) +
                                        axes_apply(b.axes, b.inverse_inertia, axis));
  vec3 before = pairs[pair_index].rolling_impulse;
  vec3 total = v3_clamp_length(before - spin / max(inverse_inertia, 1e-30),
                               pairs[pair_index].rolling_lever * total_normal_impulse);
  rigid_apply_impulse(a, vec3(0), total - before);
  rigid_apply_impulse(b, vec3(0), before - total);
  pairs[pair_index].rolling_impulse = total;
  return total;
}

// Adds the velocities of `a` and `b` to the bodies' warm starts. All loads come before the stores,
// so that they overlap.
void add_warm_starts(ContactPair pair, RigidBody a, RigidBody b) {
  uvec2 slots = pair_dynamic_slots(pair);
  a.velocity += solver_bodies[slots.x].warm_start_velocity;
  a.angular_velocity += solver_bodies[slots.x].warm_start_angular_velocity;
  b.velocity += solver_bodies[slots.y].warm_start_velocity;
  b.angular_velocity += solver_bodies[slots.y].warm_start_angular_velocity;
  solver_bodies[slots.x].warm_start_velocity = a.velocity;
  solver_bodies[slots.x].warm_start_angular_velocity = a.angular_velocity;
  if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
    solver_bodies[slots.y].warm_start_velocity = b.velocity;
    solver_bodies[slots.y].warm_start_angular_velocity = b.angular_velocity;
  }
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

// A refined island bounces in its impact pass, which needs no sum of work.
bool sums_work(ContactPair pair) {
#ifdef REFINED
  return false;
#else
  return pair_has_flag(pair, PAIR_BOUNCES);
#endif
}

// Whether earlier pairs may still be changing the bodies' velocities when solve_pair is called.
bool must_wait() {
#ifdef REFINED
  return false;
#else
  return device_may_wait != 0;
#endif
}

void copy_velocities(inout RigidBody to, RigidBody from) {
  to.velocity = from.velocity;
  to.angular_velocity = from.angular_velocity;
}

// Gives the bodies the velocities that the pair starts from. Returns the chord velocity that b is
// to have on top.
vec3 begin_pair(uint pair_index, ContactPair pair, uvec2 earlier, inout RigidBody a,
                inout RigidBody b) {
  if (must_wait()) {
    wait_for_earlier_pairs(pair, earlier);
    uvec2 slots = pair_dynamic_slots(pair);
    RigidBody second = solver_body_load(slots.y);
    copy_velocities(a, solver_body_load(slots.x));
    if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
      copy_velocities(b, second);
    }
  }
  if (pair_has_flag(pair, PAIR_RAMPS)) {
    ramp_kinematic_velocity(pair, PAIR_POINT(pair_index, 0), a, b);
  }
  if (sums_work(pair) && step_stage == STAGE_SOLVE) {
    add_warm_start_work(pair_index, pair, a, b);
  }
  return chord_velocity(a, b) * (step_stage == STAGE_SOLVE ? 1 : -1);
}

void solve_pair(uint pair_index, ContactPair pair, bool is_overflow) {
  uvec2 earlier = must_wait() ? earlier_colours(pair) : uvec2(0);
  RigidBody a_before = constrained_body_load(pair.a);
  RigidBody b_before = pair_load_body_b(pair);
  vec2 splits = pair_mass_splits(pair, is_overflow);
  RigidBody a = a_before;
  RigidBody b = b_before;
  rigid_split_mass(a, splits.x);
  rigid_split_mass(b, splits.y);

  warm_start_impulse = warm_start_moment = vec3(0);
  warm_start_share = 1;
  total_normal_impulse = 0;
  uint manifolds = pair.point_count > MANIFOLD_POINTS ? 2 : 1;
  uint turns = manifolds == 2 && pair.impacting != 0 ? 2 * IMPACT_TURNS : manifolds;
  vec3 chord = vec3(0);
  KEEP_LOOP for (uint turn = 0; turn < turns; turn++) {
    uint manifold = turn & manifolds - 1;
    load_rows(pair, manifold_table[pair_index + manifold], manifold * MANIFOLD_POINTS, a, b);
    // This comes after the rows, which can be prepared while earlier pairs are being solved.
    if (turn == 0) {
      chord = begin_pair(pair_index, pair, earlier, a_before, b_before);
      copy_velocities(a, a_before);
      copy_velocities(b, b_before);
      b.velocity += chord;
    }
    solve_manifold(pair, pair_index, manifold, turn + manifolds >= turns, a, b);
  }
  b.velocity -= chord;
  if (pair_has_flag(pair, PAIR_RESISTS_ROLLING)) {
    warm_start_moment += resist_rolling(pair_index, a, b);
  }
  if (!velocities_are_finite(a, b)) {
    pairs[pair_index].pressed = 0;
    return;
  }
  pairs[pair_index].pressed = pair.pressed;
  pairs[pair_index].impacting = pair.impacting;
  if (sums_work(pair)) {
    pairs[pair_index].work += pair_work(a_before, a, b_before, b);
  }
  if (!is_overflow) {
    store_velocities(pair, a, b);
  }

  keep_velocity_change(a, a_before, splits.x, is_overflow);
  keep_velocity_change(b, b_before, splits.y, is_overflow);
  if (step_stage == STAGE_RELAX) {
    rigid_apply_impulse(a, warm_start_impulse, warm_start_moment);
    rigid_apply_impulse(b, -warm_start_impulse,
                        cross(b.center - a.center, warm_start_impulse) - warm_start_moment);
  }
  if (is_overflow) {
    pair_accumulate_velocities(pair, a, b);
  } else if (step_stage == STAGE_RELAX && pair.pressed != 0) {
    add_warm_starts(pair, a, b);
  }
  if (step_stage == STAGE_LAST_RELAX && pair.pressed != 0) {
    atomicAdd(solver_bodies[pair.a].pressed_points, bitCount(pair.pressed));
    if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
      atomicAdd(solver_bodies[pair.b].pressed_points, bitCount(pair.pressed));
    }
  }
}
