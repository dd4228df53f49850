#version 460
// Reads the pairs of some colours after the last substep, with the work that each has done. Bounces
// those that stopped an impact, as restitution.h says. An invocation handles one pair.
#define RELAYED coherent
#include "shaders/store.glsl"

#include "shaders/restitution.h"
#include "shaders/solve/mover.glsl"

#include "shaders/solve/by_colour.glsl"

// Along each spot's normal. They are not passed on to the next tick.
float impulses[PAIR_MAX_SPOTS];

void rebound(uint number, Pair pair, inout Rigid a, inout Rigid b, float restitution) {
  UNROLL for (uint i = 0; i < PAIR_MAX_SPOTS; i++) { impulses[i] = 0; }
  float change = 1;
  KEEP_LOOP for (uint sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE; sweep++) {
    change = 0;
    KEEP_LOOP for (uint left = pair.pressed; left != 0; left &= left - 1) {
      uint at = findLSB(left);
      Contact contact = spot_contact(pair, SPOT(number, at), PUSH(number, at), a, b);
      contact.normal_impulse = impulses[at];
      change = max(change, contact_bounce(contact, a, b, restitution));
      impulses[at] = contact.normal_impulse;
    }
  }
}

void add_blows(uint number, Pair pair, Rigid a, float share) {
  Blow blow = pair.blow;
  KEEP_LOOP for (uint i = 0; i < pair.count; i++) {
    Spot spot = SPOT(number, i);
    blow = blow_add(blow, spot.normal * impulses[i] * share, spot.normal,
                    a.center + spot_arm(pair, spot, a));
  }
  pairs[number].blow = blow;
}

void solve_pair(uint number, bool uncoloured) {
  Pair pair = pairs[number];
  if (!pair_is(pair, PAIR_BOUNCES) || pair.pressed == 0) {
    return;
  }
  Rigid a_before = mover_load(pair.a);
  Rigid b_before = partner_load(pair);
  vec2 parts = pair_parts(pair, uncoloured);
  Rigid a = a_before;
  Rigid b = b_before;
  rigid_split(a, parts.x);
  rigid_split(b, parts.y);

  float restitution = pair_restitution(pair);
  rebound(number, pair, a, b, restitution);
  float share = bounce_limit(a_before, a, b_before, b, pair_work(a_before, a, b_before, b),
                             pair.work, restitution);
  if (!velocities_are_finite(a, b)) {
    return;
  }
  if (pair_is(pair, PAIR_REPORTS)) {
    add_blows(number, pair, a, share);
  }
  if (uncoloured) {
    keep_change(a, a_before, parts.x, true);
    keep_change(b, b_before, parts.y, true);
    owe_velocities(pair, a, b);
  } else {
    store_velocities(pair, a, b);
  }
}
