// The contacts of a lone vehicle's hull with the terrain: made from the gathered keys, solved
// together, and cached for the next tick. A contact's feature id is the quarter of the hull that
// found it.
#ifndef JOUNCE_SHADERS_MANIFOLD_H
#define JOUNCE_SHADERS_MANIFOLD_H

#include "shaders/features.h"
#include "shaders/restitution.h"
#include "shaders/work.h"

// The feature id of the contact that lifts a hull whose centre is underground.
#define FEATURE_BURIED TO_UINT(HULL_QUARTERS)

// Keeps the deepest keys of those offered.
SHARED void manifold_offer(WorkRef scratch, uint32_t quarter, uint64_t key) {
  uint32_t at = WORK(scratch).count;
  uint64_t worst = key;
  uint32_t held_count = at == MAX_CONTACTS ? at : 0u;
  KEEP_LOOP for (uint32_t i = 0u; i < held_count; i++) {
    if (WORK(scratch).keys[i] > worst) {
      worst = WORK(scratch).keys[i];
      at = i;
    }
  }
  if (key != KEY_NONE && at < MAX_CONTACTS) {
    WORK(scratch).features[at] = quarter;
    WORK(scratch).keys[at] = key;
    WORK(scratch).count += at == WORK(scratch).count ? 1u : 0u;
  }
}

SHARED Vec3 cached_impulse(WorkRef scratch, uint32_t feature) {
  Vec3 impulse = v3_all(0.0f);
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(scratch).state.vehicle.contact_count; i++) {
    if (WORK(scratch).state.contacts[i].feature == feature) {
      impulse = WORK(scratch).state.contacts[i].impulse;
    }
  }
  return impulse;
}

// A buried centre is behind every terrain plane, so such a hull gets one contact instead, which
// lifts it straight out. Returns how far the centre is underground.
SHARED float manifold_check_cover(WorkRef scratch, Hull hull, Ground ground) {
  float depth = ground_cover(ground, hull.center);
  if (depth >= 0.0f) {
    WORK(scratch).count = 1u;
    WORK(scratch).features[0] = FEATURE_BURIED;
  }
  return depth;
}

SHARED Touch manifold_touch(WorkRef scratch, uint32_t number, Hull hull, Ground ground, float depth) {
  float gap = -depth - HULL_MARGIN;
  Touch found = {true, v3_all(0.0f), v3(0.0f, 1.0f, 0.0f), gap, gap};
  if (depth < 0.0f) {
    found = touch_of_key(hull, ground, WORK(scratch).features[number], WORK(scratch).keys[number]);
  }
  return found;
}

SHARED void manifold_build(WorkRef scratch, ModelRef model, Rigid rigid, Hull hull, Ground ground) {
  float depth = manifold_check_cover(scratch, hull, ground);
  WORK(scratch).blow = blow_none();
  WORK(scratch).impact_work = 0.0f;
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(scratch).count; i++) {
    uint32_t feature = WORK(scratch).features[i];
    Touch found = manifold_touch(scratch, i, hull, ground, depth);
    float friction = sqrtf(MODEL(model).hull_friction * ground_friction(ground, found.point));
    WORK(scratch).contacts[i] =
        contact_between(rigid, rigid_static(), found.point, found.normal, found.separation,
                        friction, cached_impulse(scratch, feature));
  }
}

SHARED float terrain_work(Rigid before, Rigid after) {
  return contact_work(before, after, rigid_static(), rigid_static());
}

SHARED void manifold_warm_start(WorkRef scratch, INOUT(Rigid) rigid) {
  Rigid before = AT(rigid);
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(scratch).count; i++) {
    Rigid terrain = rigid_static();
    contact_warm_start(WORK(scratch).contacts[i], rigid, REF(terrain));
  }
  WORK(scratch).impact_work += terrain_work(before, AT(rigid));
}

SHARED void manifold_solve(WorkRef scratch, INOUT(Rigid) rigid, Softness soft, float seconds) {
  Rigid before = AT(rigid);
  float change = 1.0f;
  KEEP_LOOP for (int32_t sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE;
                 sweep++) {
    change = 0.0f;
    KEEP_LOOP for (uint32_t i = 0u; i < WORK(scratch).count; i++) {
      Rigid terrain = rigid_static();
      Contact contact = WORK(scratch).contacts[i];
      change = max_float(change, contact_solve(REF(contact), rigid, REF(terrain), soft, seconds));
      WORK(scratch).contacts[i].normal_impulse = contact.normal_impulse;
      WORK(scratch).contacts[i].friction_impulse = contact.friction_impulse;
      WORK(scratch).contacts[i].pressed = contact.pressed;
    }
  }
  WORK(scratch).impact_work += terrain_work(before, AT(rigid));
}

// Adds the contacts' current impulses to the tick's ImpactSum.
SHARED void manifold_tally(WorkRef scratch, Rigid rigid) {
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(scratch).count; i++) {
    Contact contact = WORK(scratch).contacts[i];
    WORK(scratch).blow = blow_add(WORK(scratch).blow, contact_impulse(contact), contact.normal,
                               v3_add(rigid.center, axes_to_world(rigid.axes, contact.anchor_a)));
  }
}

// Caches the contacts that pushed, to warm start the next tick, and zeroes all impulses.
SHARED void manifold_cache(WorkRef scratch) {
  uint32_t count = 0u;
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(scratch).count; i++) {
    if (WORK(scratch).contacts[i].pressed) {
      CachedContact cached = {WORK(scratch).features[i], contact_impulse(WORK(scratch).contacts[i])};
      WORK(scratch).state.contacts[count] = cached;
      count++;
    }
    WORK(scratch).contacts[i].normal_impulse = 0.0f;
    WORK(scratch).contacts[i].friction_impulse = v3_all(0.0f);
  }
  WORK(scratch).state.vehicle.contact_count = count;
}

// Comes after manifold_cache, which leaves the impulses at zero.
SHARED void manifold_bounce(WorkRef scratch, INOUT(Rigid) rigid, float restitution) {
  Rigid before = AT(rigid);
  Rigid terrain = rigid_static();
  float change = restitution > 0.0f ? 1.0f : 0.0f;
  KEEP_LOOP for (int32_t sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE;
                 sweep++) {
    change = 0.0f;
    KEEP_LOOP for (uint32_t i = 0u; i < WORK(scratch).count; i++) {
      Contact contact = WORK(scratch).contacts[i];
      change = max_float(change, contact_bounce(REF(contact), rigid, REF(terrain), restitution));
      WORK(scratch).contacts[i].normal_impulse = contact.normal_impulse;
    }
  }
  float fraction = bounce_limit(before, rigid, rigid_static(), REF(terrain),
                             terrain_work(before, AT(rigid)), WORK(scratch).impact_work, restitution);
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(scratch).count; i++) {
    WORK(scratch).contacts[i].normal_impulse *= fraction;
  }
  rigid_limit_velocities(rigid);
}

#endif
