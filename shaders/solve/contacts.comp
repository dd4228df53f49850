#version 460
// Solves the pairs of some colours for one stage of a substep. An invocation handles one pair.
#define RELAYED coherent
#include "shaders/store.glsl"

#include "shaders/restitution.h"
#include "shaders/solve/mover.glsl"

#include "shaders/solve/by_colour.glsl"
#include "shaders/solve/static_friction.glsl"

// Turns that each of a pair's two manifolds takes in an impact.
#define IMPACT_TURNS 3

Row rows[MANIFOLD_SPOTS];
// The pair's impulses that start the next substep, and their moment about a's centre.
vec3 carried_push;
vec3 carried_twist;
// A bit for each spot at which a jointed body and the other were parting when this stage began.
uint rebounding;

Row load_row(Pair pair, Spot spot, Push push, Rigid a, Rigid b) {
  float seconds = substep_seconds();
  Softness soft = parameters.stage == STAGE_SOLVE
                      ? softness_of_contacts(pair.hertz, PAIR_DAMPING_RATIO, seconds)
                      : softness_of_relaxing();
  Row row = contact_row(spot_contact(pair, spot, push, a, b), a, b, soft, seconds);
  float excess = min(row.arms.separation + PAIR_FIRM_DEPTH, 0);
  row.bias = max(row.bias + soft.bias_rate * excess, -CONTACT_PUSH_SPEED);
  return row;
}

// Returns the impulse to keep. One that stops an impact is no guess for the next substep: taking it
// back would leave a bounce that nobody asked for. Nor is one that has built up while a joint
// stopped a far heavier body.
vec3 close_row(inout Pair pair, uint at, Row row, bool ends_substep) {
  uint bit = 1u << at;
  pair.pressed |= row.impulse.z > 0 ? bit : 0;
  vec3 impulse = axes_to_world(row.frame, row.impulse);
  if (ends_substep) {
    impulse *= float(((pair.landing | rebounding) & bit) == 0);
    pair.landing &= row.arms.separation < CONTACT_SLOP ? ~(pair.pressed & bit) : ~0u;
    carried_push += impulse;
    carried_twist += cross(row.arms.a, impulse);
  }
  return impulse;
}

void add_blows(uint number, uint count, Rigid a) {
  Blow blow = pairs[number].blow;
  UNROLL for (uint i = 0; i < MANIFOLD_SPOTS; i++) {
    if (i < count) {
      blow = blow_add(blow, axes_to_world(rows[i].frame, rows[i].impulse), rows[i].frame.z,
                      a.center + rows[i].arms.a);
    }
  }
  pairs[number].blow = blow;
}

// The inverse of its inertia in world axes, with which a sweep turns it in half the steps.
mat3 turning_of(Rigid rigid) {
  mat3 axes = mat3(rigid.axes.x, rigid.axes.y, rigid.axes.z);
  vec3 own = rigid.inverse_inertia;
  mat3 both = mat3(axes[0] * own.x, axes[1] * own.y, axes[2] * own.z) * transpose(axes);
  return mat3(both[0], vec3(both[0].y, both[1].yz), vec3(both[0].z, both[1].z, both[2].z));
}

float sweep_row(inout Row row, inout Rigid a, inout Rigid b, mat3 turning_a, mat3 turning_b) {
  vec3 change = row_answer(row, pair_velocity(a, b, row.arms));
  vec3 impulse = axes_to_world(row.frame, change);
  a.velocity += impulse * a.inverse_mass;
  b.velocity -= impulse * b.inverse_mass;
  a.angular_velocity += turning_a * cross(row.arms.a, impulse);
  b.angular_velocity -= turning_b * cross(row.arms.b, impulse);
  return row_effect(row, change);
}

// The rows stay in registers from one sweep to the next.
void solve_manifold(inout Pair pair, uint number, uint which, bool is_last, inout Rigid a,
                    inout Rigid b) {
  Manifold manifold = manifold_table[number + which];
  uint first = which * MANIFOLD_SPOTS;
  uint count = pair.count - first;
  // Rows past the count are never used. Without a branch, the four are worked out side by side.
  UNROLL for (uint i = 0; i < MANIFOLD_SPOTS; i++) {
    rows[i] = load_row(pair, manifold.spots[i], manifold.pushes[i], a, b);
  }
  if (pair_is(pair, PAIR_IS_JOINTED)) {
    UNROLL for (uint i = 0; i < MANIFOLD_SPOTS; i++) {
      float parting = dot(rows[i].frame.z, pair_velocity(a, b, rows[i].arms));
      rebounding |= uint(i < count && parting > JOINT_REBOUND_SPEED) << first + i;
    }
  }
  mat3 turning_a = turning_of(a);
  mat3 turning_b = turning_of(b);
  float enough = SOLVER_TOLERANCE;
  KEEP_LOOP for (uint left = pair.traits >> PAIR_SWEEPS_SHIFT; left > 0;) {
    float change = 0;
    UNROLL for (uint i = 0; i < MANIFOLD_SPOTS; i++) {
      if (i < count) {
        change = max(change, sweep_row(rows[i], a, b, turning_a, turning_b));
      }
    }
    // The next sweep then stops a small fast body in its path, not with a spin that it cannot keep.
    a.angular_velocity = v3_limit(a.angular_velocity, MAX_ANGULAR_SPEED);
    b.angular_velocity = v3_limit(b.angular_velocity, MAX_ANGULAR_SPEED);
    enough = max(enough, PAIR_SWEEP_GAIN * change);
    left = change > enough ? left - 1 : 0;
  }
  bool ends_substep = is_last && parameters.stage != STAGE_SOLVE;
  UNROLL for (uint i = 0; i < MANIFOLD_SPOTS; i++) {
    if (i < count) {
      manifold_table[number + which].pushes[i] = Push(
          close_row(pair, first + i, rows[i], ends_substep), manifold.pushes[i].approach_speed);
    }
  }
  if (ends_substep && pair_is(pair, PAIR_REPORTS)) {
    add_blows(number, count, a);
  }
}

void carry(uint slot, Rigid change) {
  vec3 velocity = movers[slot].carried_velocity + change.velocity;
  vec3 spin = movers[slot].carried_spin + change.angular_velocity;
  movers[slot].carried_velocity = velocity;
  movers[slot].carried_spin = spin;
}

// Adds the work of the warm start that the bodies have just had, for restitution.h.
void add_warm_start_work(uint number, Pair pair, Rigid a, Rigid b) {
  Rigid a_cold = a;
  Rigid b_cold = b;
  KEEP_LOOP for (uint i = 0; i < pair.count; i++) {
    vec3 arm = spot_arm(pair, SPOT(number, i), a);
    pair_push(a_cold, b_cold, Arms(arm, a.center + arm - b.center, 0), -PUSH(number, i).impulse);
  }
  pairs[number].work += pair_work(a_cold, a, b_cold, b);
}

void solve_pair(uint number, bool uncoloured) {
  Pair pair = pairs[number];
  Rigid a_before = mover_load(pair.a);
  Rigid b_before = partner_load(pair);
  if (pair_is(pair, PAIR_RAMPS)) {
    ramp_partner(pair, SPOT(number, 0), a_before, b_before);
  }
  if (pair_is(pair, PAIR_BOUNCES) && parameters.stage == STAGE_SOLVE) {
    add_warm_start_work(number, pair, a_before, b_before);
  }
  vec2 parts = pair_parts(pair, uncoloured);
  Rigid a = a_before;
  Rigid b = b_before;
  rigid_split(a, parts.x);
  rigid_split(b, parts.y);

  carried_push = carried_twist = vec3(0);
  rebounding = 0;
  uint manifolds = pair.count > MANIFOLD_SPOTS ? 2 : 1;
  uint turns = manifolds == 2 && pair.landing != 0 ? 2 * IMPACT_TURNS : manifolds;
  vec3 chord = chord_velocity(a, b) * (parameters.stage == STAGE_SOLVE ? 1 : -1);
  b.velocity += chord;
  KEEP_LOOP for (uint turn = 0; turn < turns; turn++) {
    solve_manifold(pair, number, turn & manifolds - 1, turn + manifolds >= turns, a, b);
  }
  b.velocity -= chord;
  if (!velocities_are_finite(a, b)) {
    pairs[number].pressed = 0;
    return;
  }
  pairs[number].pressed = pair.pressed;
  pairs[number].landing = pair.landing;
  if (pair_is(pair, PAIR_BOUNCES)) {
    pairs[number].work += pair_work(a_before, a, b_before, b);
  }
  if (!uncoloured) {
    store_velocities(pair, a, b);
  }

  keep_change(a, a_before, parts.x, uncoloured);
  keep_change(b, b_before, parts.y, uncoloured);
  if (parameters.stage == STAGE_RELAX) {
    rigid_kick(a, carried_push, carried_twist);
    rigid_kick(b, -carried_push, cross(b.center - a.center, carried_push) - carried_twist);
  }
  if (uncoloured) {
    owe_velocities(pair, a, b);
  } else if (parameters.stage == STAGE_RELAX && pair.pressed != 0) {
    carry(pair.a, a);
    if (pair_is(pair, PAIR_B_MOVES)) {
      carry(pair.b, b);
    }
  }
  if (parameters.stage == STAGE_LAST_RELAX && pair.pressed != 0) {
    atomicAdd(movers[pair.a].pressed, bitCount(pair.pressed));
    if (pair_is(pair, PAIR_B_MOVES)) {
      atomicAdd(movers[pair.b].pressed, bitCount(pair.pressed));
    }
  }
}
