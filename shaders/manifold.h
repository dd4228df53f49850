// The contacts of one hull with the terrain: made from the gathered keys, solved together, and
// cached for the next tick. A contact's feature id is the quarter of the hull that found it.
#ifndef JOUNCE_SHADERS_MANIFOLD_H
#define JOUNCE_SHADERS_MANIFOLD_H

#include "shaders/features.h"
#include "shaders/restitution.h"
#include "shaders/work.h"

// The feature id of the contact that lifts a hull whose centre is underground.
#define FEATURE_BURIED TO_UINT(HULL_QUARTERS)

// Keeps the deepest keys of those offered.
SHARED void manifold_offer(WorkRef work, uint32_t quarter, uint64_t key) {
  uint32_t at = WORK(work).count;
  uint64_t worst = key;
  uint32_t rivals = at == MAX_CONTACTS ? at : 0u;
  KEEP_LOOP for (uint32_t i = 0u; i < rivals; i++) {
    if (WORK(work).keys[i] > worst) {
      worst = WORK(work).keys[i];
      at = i;
    }
  }
  if (key != KEY_NONE && at < MAX_CONTACTS) {
    WORK(work).features[at] = quarter;
    WORK(work).keys[at] = key;
    WORK(work).count += at == WORK(work).count ? 1u : 0u;
  }
}

SHARED Vec3 cached_impulse(WorkRef work, uint32_t feature) {
  Vec3 impulse = v3_all(0.0f);
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(work).state.vehicle.contact_count; i++) {
    if (WORK(work).state.contacts[i].feature == feature) {
      impulse = WORK(work).state.contacts[i].impulse;
    }
  }
  return impulse;
}

// No plane has a buried centre in front of it, so such a hull gets one contact instead, which
// lifts it straight out. Returns how far the centre is underground.
SHARED float manifold_check_cover(WorkRef work, Hull hull, Ground ground) {
  float cover = ground_cover(ground, hull.center);
  if (cover >= 0.0f) {
    WORK(work).count = 1u;
    WORK(work).features[0] = FEATURE_BURIED;
  }
  return cover;
}

SHARED Touch manifold_touch(WorkRef work, uint32_t number, Hull hull, Ground ground, float cover) {
  float gap = -cover - HULL_MARGIN;
  Touch touch = {true, v3_all(0.0f), v3(0.0f, 1.0f, 0.0f), gap, gap};
  if (cover < 0.0f) {
    touch = touch_of_key(hull, ground, WORK(work).features[number], WORK(work).keys[number]);
  }
  return touch;
}

SHARED void manifold_build(WorkRef work, ModelRef model, Rigid rigid, Hull hull, Ground ground) {
  float cover = manifold_check_cover(work, hull, ground);
  WORK(work).blow = blow_none();
  WORK(work).impact_work = 0.0f;
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(work).count; i++) {
    uint32_t feature = WORK(work).features[i];
    Touch touch = manifold_touch(work, i, hull, ground, cover);
    float friction = sqrtf(MODEL(model).hull_friction * ground_friction(ground, touch.point));
    WORK(work).contacts[i] =
        contact_between(rigid, rigid_static(), touch.point, touch.normal, touch.separation,
                        friction, cached_impulse(work, feature));
  }
}

SHARED float terrain_work(Rigid before, Rigid after) {
  return contact_work(before, after, rigid_static(), rigid_static());
}

SHARED void manifold_warm_start(WorkRef work, INOUT(Rigid) rigid) {
  Rigid before = AT(rigid);
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(work).count; i++) {
    Rigid terrain = rigid_static();
    contact_warm_start(WORK(work).contacts[i], rigid, REF(terrain));
  }
  WORK(work).impact_work += terrain_work(before, AT(rigid));
}

SHARED void manifold_solve(WorkRef work, INOUT(Rigid) rigid, Softness soft, float seconds) {
  Rigid before = AT(rigid);
  float change = 1.0f;
  KEEP_LOOP for (int32_t sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE;
                 sweep++) {
    change = 0.0f;
    KEEP_LOOP for (uint32_t i = 0u; i < WORK(work).count; i++) {
      Rigid terrain = rigid_static();
      Contact contact = WORK(work).contacts[i];
      change = max_float(change, contact_solve(REF(contact), rigid, REF(terrain), soft, seconds));
      WORK(work).contacts[i].normal_impulse = contact.normal_impulse;
      WORK(work).contacts[i].friction_impulse = contact.friction_impulse;
      WORK(work).contacts[i].pressed = contact.pressed;
    }
  }
  WORK(work).impact_work += terrain_work(before, AT(rigid));
}

// Adds the impulses as they stand to the tick's.
SHARED void manifold_tally(WorkRef work, Rigid rigid) {
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(work).count; i++) {
    Contact contact = WORK(work).contacts[i];
    WORK(work).blow = blow_add(WORK(work).blow, contact_impulse(contact), contact.normal,
                               v3_add(rigid.center, axes_to_world(rigid.axes, contact.anchor_a)));
  }
}

// Keeps the contacts that pressed, for the next tick.
SHARED void manifold_cache(WorkRef work) {
  uint32_t count = 0u;
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(work).count; i++) {
    if (WORK(work).contacts[i].pressed) {
      CachedContact cached = {WORK(work).features[i], contact_impulse(WORK(work).contacts[i])};
      WORK(work).state.contacts[count] = cached;
      count++;
    }
    WORK(work).contacts[i].normal_impulse = 0.0f;
    WORK(work).contacts[i].friction_impulse = v3_all(0.0f);
  }
  WORK(work).state.vehicle.contact_count = count;
}

// Comes after manifold_cache, which leaves the impulses at zero.
SHARED void manifold_bounce(WorkRef work, INOUT(Rigid) rigid, float restitution) {
  Rigid before = AT(rigid);
  Rigid terrain = rigid_static();
  float change = restitution > 0.0f ? 1.0f : 0.0f;
  KEEP_LOOP for (int32_t sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE;
                 sweep++) {
    change = 0.0f;
    KEEP_LOOP for (uint32_t i = 0u; i < WORK(work).count; i++) {
      Contact contact = WORK(work).contacts[i];
      change = max_float(change, contact_bounce(REF(contact), rigid, REF(terrain), restitution));
      WORK(work).contacts[i].normal_impulse = contact.normal_impulse;
    }
  }
  float share = bounce_limit(before, rigid, rigid_static(), REF(terrain),
                             terrain_work(before, AT(rigid)), WORK(work).impact_work, restitution);
  KEEP_LOOP for (uint32_t i = 0u; i < WORK(work).count; i++) {
    WORK(work).contacts[i].normal_impulse *= share;
  }
  rigid_limit_velocities(rigid);
}

#endif
