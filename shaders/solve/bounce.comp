#version 460
// Reads the pairs of some colours after the last substep, with the work that each has done. Applies
// restitution to the velocities of those that stopped an impact; see restitution.h. An invocation
// handles one pair.
#define RELAYED coherent
#include "shaders/store.glsl"

#include "shaders/restitution.h"
#include "shaders/solve/mover.glsl"

#include "shaders/solve/by_colour.glsl"

// Along each point's normal. They do not warm start the next tick.
float bounce_impulses[PAIR_MAX_SPOTS];

void solve_restitution(uint pair_index, Pair pair, inout Rigid a, inout Rigid b, float restitution) {
  UNROLL for (uint i = 0; i < PAIR_MAX_SPOTS; i++) { bounce_impulses[i] = 0; }
  float change = 1;
  KEEP_LOOP for (uint sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE; sweep++) {
    change = 0;
    KEEP_LOOP for (uint left = pair.pressed; left != 0; left &= left - 1) {
      uint at = findLSB(left);
      Contact contact = spot_contact(pair, SPOT(pair_index, at), PUSH(pair_index, at), a, b);
      contact.normal_impulse = bounce_impulses[at];
      change = max(change, contact_bounce(contact, a, b, restitution));
      bounce_impulses[at] = contact.normal_impulse;
    }
  }
}

void add_impacts(uint pair_index, Pair pair, Rigid a, float fraction) {
  Blow impact = pair.blow;
  KEEP_LOOP for (uint i = 0; i < pair.count; i++) {
    Spot point = SPOT(pair_index, i);
    impact = blow_add(impact, point.normal * bounce_impulses[i] * fraction, point.normal,
                    a.center + spot_arm(pair, point, a));
  }
  pairs[pair_index].blow = impact;
}

void solve_pair(uint pair_index, bool is_overflow) {
  Pair pair = pairs[pair_index];
  if (!pair_is(pair, PAIR_BOUNCES) || pair.pressed == 0) {
    return;
  }
  Rigid a_before = mover_load(pair.a);
  Rigid b_before = partner_load(pair);
  vec2 splits = pair_parts(pair, is_overflow);
  Rigid a = a_before;
  Rigid b = b_before;
  rigid_split(a, splits.x);
  rigid_split(b, splits.y);

  float restitution = pair_restitution(pair);
  solve_restitution(pair_index, pair, a, b, restitution);
  float fraction = bounce_limit(a_before, a, b_before, b, pair_work(a_before, a, b_before, b),
                             pair.work, restitution);
  if (!velocities_are_finite(a, b)) {
    return;
  }
  if (pair_is(pair, PAIR_REPORTS)) {
    add_impacts(pair_index, pair, a, fraction);
  }
  if (is_overflow) {
    keep_change(a, a_before, splits.x, true);
    keep_change(b, b_before, splits.y, true);
    owe_velocities(pair, a, b);
  } else {
    store_velocities(pair, a, b);
  }
}
