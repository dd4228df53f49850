#version 460
// The contact solver. Reads the pairs of some colours and their solver bodies. Solves them for one
// stage of a substep, and writes impulses and velocities. An invocation handles one pair.
//
// The method is Erin Catto's soft step (contact.h). Each substep runs:
//
// 1. Wheels and hover engines, then solve/push.comp, which applies forces and the warm start.
// 2. Joints, then this kernel for each colour, with a soft spring against overlap (STAGE_SOLVE).
// 3. solve/advance.comp, which integrates positions.
// 4. Joints and this kernel again without the spring, to remove the speed it gave (STAGE_RELAX).
//
// solve/bounce.comp applies restitution after the last substep, and solve/finish.comp stores the
// bodies.
//
// Invariants:
// - A coloured pair has its bodies to itself (solve/colour.comp), and writes their velocities.
// - Overflow pairs run in parallel, each on a share of its bodies' mass (Tonge, Benevolenski and
//   Voroshilov's mass splitting). They add their changes to fixed-point accumulators, so the order
//   changes no result.
// - Warm starting takes no pass over the colours. The relax stage leaves each pair's impulse with
//   its bodies, and step 1 of the next substep applies it.
// - A pair whose result is not finite changes neither body.
#define RELAYED coherent
#include "shaders/store.glsl"

#include "shaders/restitution.h"
#include "shaders/solve/mover.glsl"

#include "shaders/solve/by_colour.glsl"
#include "shaders/solve/static_friction.glsl"

// In an impact, a pair's two manifolds are solved alternately, this many times each.
#define IMPACT_TURNS 3

Row rows[MANIFOLD_SPOTS];
// The sum of the pair's impulses that warm start the next substep, and their moment about a's
// centre.
vec3 warm_start_impulse;
vec3 warm_start_moment;
// A bit for each point at which a jointed body and the other were separating when this stage began.
uint rebounding;

Row load_row(Pair pair, Spot point, Push stored, Rigid a, Rigid b) {
  float seconds = substep_seconds();
  Softness soft = parameters.stage == STAGE_SOLVE
                      ? softness_of_contacts(pair.hertz, PAIR_DAMPING_RATIO, seconds)
                      : softness_of_relaxing();
  Row row = contact_row(spot_contact(pair, point, stored, a, b), a, b, soft, seconds);
  float excess = min(row.arms.separation + PAIR_FIRM_DEPTH, 0);
  row.bias = max(row.bias + soft.bias_rate * excess, -CONTACT_PUSH_SPEED);
  return row;
}

// Returns the impulse to keep. An impulse that stops an impact must not warm start the next
// substep: taking it back would leave a false bounce. Nor must one that has built up while a joint
// stopped a far heavier body.
vec3 finish_row(inout Pair pair, uint at, Row row, bool ends_substep) {
  uint bit = 1u << at;
  pair.pressed |= row.impulse.z > 0 ? bit : 0;
  vec3 impulse = axes_to_world(row.frame, row.impulse);
  if (ends_substep) {
    impulse *= float(((pair.landing | rebounding) & bit) == 0);
    pair.landing &= row.arms.separation < CONTACT_SLOP ? ~(pair.pressed & bit) : ~0u;
    warm_start_impulse += impulse;
    warm_start_moment += cross(row.arms.a, impulse);
  }
  return impulse;
}

void add_impacts(uint pair_index, uint count, Rigid a) {
  Blow impact = pairs[pair_index].blow;
  UNROLL for (uint i = 0; i < MANIFOLD_SPOTS; i++) {
    if (i < count) {
      impact = blow_add(impact, axes_to_world(rows[i].frame, rows[i].impulse), rows[i].frame.z,
                      a.center + rows[i].arms.a);
    }
  }
  pairs[pair_index].blow = impact;
}

// Applying an impulse through this matrix takes half the operations of going through the body's
// axes.
mat3 world_inverse_inertia(Rigid rigid) {
  mat3 axes = mat3(rigid.axes.x, rigid.axes.y, rigid.axes.z);
  vec3 diagonal = rigid.inverse_inertia;
  mat3 tensor = mat3(axes[0] * diagonal.x, axes[1] * diagonal.y, axes[2] * diagonal.z) * transpose(axes);
  return mat3(tensor[0], vec3(tensor[0].y, tensor[1].yz), vec3(tensor[0].z, tensor[1].z, tensor[2].z));
}

float sweep_row(inout Row row, inout Rigid a, inout Rigid b, mat3 inverse_inertia_a, mat3 inverse_inertia_b) {
  vec3 change = row_answer(row, pair_velocity(a, b, row.arms));
  vec3 impulse = axes_to_world(row.frame, change);
  a.velocity += impulse * a.inverse_mass;
  b.velocity -= impulse * b.inverse_mass;
  a.angular_velocity += inverse_inertia_a * cross(row.arms.a, impulse);
  b.angular_velocity -= inverse_inertia_b * cross(row.arms.b, impulse);
  return row_effect(row, change);
}

// The rows stay in registers from one sweep to the next.
void solve_manifold(inout Pair pair, uint pair_index, uint manifold_index, bool is_last, inout Rigid a,
                    inout Rigid b) {
  Manifold manifold = manifold_table[pair_index + manifold_index];
  uint first = manifold_index * MANIFOLD_SPOTS;
  uint count = pair.count - first;
  // Rows past the count are never used. Without a branch, the four can be computed in parallel.
  UNROLL for (uint i = 0; i < MANIFOLD_SPOTS; i++) {
    rows[i] = load_row(pair, manifold.spots[i], manifold.pushes[i], a, b);
  }
  if (pair_is(pair, PAIR_IS_JOINTED)) {
    UNROLL for (uint i = 0; i < MANIFOLD_SPOTS; i++) {
      float separating_speed = dot(rows[i].frame.z, pair_velocity(a, b, rows[i].arms));
      rebounding |= uint(i < count && separating_speed > JOINT_REBOUND_SPEED) << first + i;
    }
  }
  mat3 inverse_inertia_a = world_inverse_inertia(a);
  mat3 inverse_inertia_b = world_inverse_inertia(b);
  float tolerance = SOLVER_TOLERANCE;
  KEEP_LOOP for (uint left = pair.traits >> PAIR_SWEEPS_SHIFT; left > 0;) {
    float change = 0;
    UNROLL for (uint i = 0; i < MANIFOLD_SPOTS; i++) {
      if (i < count) {
        change = max(change, sweep_row(rows[i], a, b, inverse_inertia_a, inverse_inertia_b));
      }
    }
    // Clamped here, so that the next sweep stops a small fast body by its linear velocity, and not
    // by a spin that it cannot keep.
    a.angular_velocity = v3_limit(a.angular_velocity, MAX_ANGULAR_SPEED);
    b.angular_velocity = v3_limit(b.angular_velocity, MAX_ANGULAR_SPEED);
    tolerance = max(tolerance, PAIR_SWEEP_GAIN * change);
    left = change > tolerance ? left - 1 : 0;
  }
  bool ends_substep = is_last && parameters.stage != STAGE_SOLVE;
  UNROLL for (uint i = 0; i < MANIFOLD_SPOTS; i++) {
    if (i < count) {
      manifold_table[pair_index + manifold_index].pushes[i] = Push(
          finish_row(pair, first + i, rows[i], ends_substep), manifold.pushes[i].approach_speed);
    }
  }
  if (ends_substep && pair_is(pair, PAIR_REPORTS)) {
    add_impacts(pair_index, count, a);
  }
}

void add_warm_start(uint slot, Rigid change) {
  vec3 velocity = movers[slot].carried_velocity + change.velocity;
  vec3 spin = movers[slot].carried_spin + change.angular_velocity;
  movers[slot].carried_velocity = velocity;
  movers[slot].carried_spin = spin;
}

// Adds the work of the warm start that the bodies have just had, for restitution.h.
void add_warm_start_work(uint pair_index, Pair pair, Rigid a, Rigid b) {
  Rigid a_cold = a;
  Rigid b_cold = b;
  KEEP_LOOP for (uint i = 0; i < pair.count; i++) {
    vec3 arm = spot_arm(pair, SPOT(pair_index, i), a);
    pair_push(a_cold, b_cold, Arms(arm, a.center + arm - b.center, 0), -PUSH(pair_index, i).impulse);
  }
  pairs[pair_index].work += pair_work(a_cold, a, b_cold, b);
}

void solve_pair(uint pair_index, bool is_overflow) {
  Pair pair = pairs[pair_index];
  Rigid a_before = mover_load(pair.a);
  Rigid b_before = partner_load(pair);
  if (pair_is(pair, PAIR_RAMPS)) {
    ramp_partner(pair, SPOT(pair_index, 0), a_before, b_before);
  }
  if (pair_is(pair, PAIR_BOUNCES) && parameters.stage == STAGE_SOLVE) {
    add_warm_start_work(pair_index, pair, a_before, b_before);
  }
  vec2 splits = pair_parts(pair, is_overflow);
  Rigid a = a_before;
  Rigid b = b_before;
  rigid_split(a, splits.x);
  rigid_split(b, splits.y);

  warm_start_impulse = warm_start_moment = vec3(0);
  rebounding = 0;
  uint manifolds = pair.count > MANIFOLD_SPOTS ? 2 : 1;
  uint turns = manifolds == 2 && pair.landing != 0 ? 2 * IMPACT_TURNS : manifolds;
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
  pairs[pair_index].landing = pair.landing;
  if (pair_is(pair, PAIR_BOUNCES)) {
    pairs[pair_index].work += pair_work(a_before, a, b_before, b);
  }
  if (!is_overflow) {
    store_velocities(pair, a, b);
  }

  keep_change(a, a_before, splits.x, is_overflow);
  keep_change(b, b_before, splits.y, is_overflow);
  if (parameters.stage == STAGE_RELAX) {
    rigid_kick(a, warm_start_impulse, warm_start_moment);
    rigid_kick(b, -warm_start_impulse, cross(b.center - a.center, warm_start_impulse) - warm_start_moment);
  }
  if (is_overflow) {
    owe_velocities(pair, a, b);
  } else if (parameters.stage == STAGE_RELAX && pair.pressed != 0) {
    add_warm_start(pair.a, a);
    if (pair_is(pair, PAIR_B_MOVES)) {
      add_warm_start(pair.b, b);
    }
  }
  if (parameters.stage == STAGE_LAST_RELAX && pair.pressed != 0) {
    atomicAdd(movers[pair.a].pressed, bitCount(pair.pressed));
    if (pair_is(pair, PAIR_B_MOVES)) {
      atomicAdd(movers[pair.b].pressed, bitCount(pair.pressed));
    }
  }
}
