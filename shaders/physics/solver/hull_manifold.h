// The contacts of a lone vehicle's hull with the terrain: made from the gathered keys, solved
// together, and cached for the next tick. A contact's feature id is the quarter of the hull that
// found it. The predictor solves a hull's contacts with obstacles here too; see vehicle_scratch.h.
#ifndef JOUNCE_SHADERS_PHYSICS_SOLVER_HULL_MANIFOLD_H
#define JOUNCE_SHADERS_PHYSICS_SOLVER_HULL_MANIFOLD_H

#include "shaders/physics/controllers/vehicle_scratch.h"
#include "shaders/physics/solver/restitution.h"
#include "shaders/physics/terrain/box_terrain_features.h"

// The feature id of the contact that lifts a hull whose centre is underground.
#define FEATURE_BURIED TO_UINT(HULL_QUARTERS)

// Keeps the deepest keys of those offered.
SHARED void manifold_offer(ScratchRef scratch, uint32_t quarter, uint64_t key) {
  uint32_t at = SCRATCH(scratch).count;
  uint64_t worst = key;
  uint32_t held_count = at == MAX_CONTACTS ? at : 0u;
  KEEP_LOOP for (uint32_t i = 0u; i < held_count; i++) {
    if (SCRATCH(scratch).keys[i] > worst) {
      worst = SCRATCH(scratch).keys[i];
      at = i;
    }
  }
  if (key != KEY_NONE && at < MAX_CONTACTS) {
    SCRATCH(scratch).features[at] = quarter;
    SCRATCH(scratch).keys[at] = key;
    SCRATCH(scratch).count += at == SCRATCH(scratch).count ? 1u : 0u;
  }
}

SHARED Vec3 cached_impulse(ScratchRef scratch, uint32_t feature) {
  Vec3 impulse = v3_all(0.0f);
  KEEP_LOOP for (uint32_t i = 0u; i < SCRATCH(scratch).state.vehicle.contact_count; i++) {
    if (SCRATCH(scratch).state.contacts[i].feature == feature) {
      impulse = SCRATCH(scratch).state.contacts[i].impulse;
    }
  }
  return impulse;
}

// A buried centre is behind every terrain plane, so such a hull gets one contact instead, which
// lifts it straight out. Returns how far the centre is underground.
SHARED float manifold_check_buried(ScratchRef scratch, SweptHull hull, Ground ground) {
  float depth = ground_depth(ground, hull.center);
  if (depth >= 0.0f) {
    SCRATCH(scratch).count = 1u;
    SCRATCH(scratch).features[0] = FEATURE_BURIED;
  }
  return depth;
}

SHARED TerrainContact manifold_touch(ScratchRef scratch, uint32_t number, SweptHull hull,
                                     Ground ground, float depth) {
  float gap = -depth - HULL_MARGIN;
  TerrainContact found = {true, v3_all(0.0f), v3(0.0f, 1.0f, 0.0f), gap, gap};
  if (depth < 0.0f) {
    found = terrain_contact_of_key(hull, ground, SCRATCH(scratch).features[number],
                                   SCRATCH(scratch).keys[number]);
  }
  return found;
}

SHARED void manifold_build(ScratchRef scratch, ModelRef model, RigidBody rigid, SweptHull hull,
                           Ground ground) {
  float depth = manifold_check_buried(scratch, hull, ground);
  SCRATCH(scratch).impact = impact_sum_none();
  SCRATCH(scratch).impact_work = 0.0f;
  KEEP_LOOP for (uint32_t i = 0u; i < SCRATCH(scratch).count; i++) {
    uint32_t feature = SCRATCH(scratch).features[i];
    TerrainContact found = manifold_touch(scratch, i, hull, ground, depth);
    float friction = sqrtf(MODEL(model).hull_friction * ground_friction(ground, found.point));
    SCRATCH(scratch).contacts[i] =
        contact_make(rigid, rigid_static(), found.point, found.normal, found.separation, friction,
                     cached_impulse(scratch, feature));
  }
}

SHARED float terrain_work(RigidBody before, RigidBody after) {
  return contact_work(before, after, rigid_static(), rigid_static());
}

SHARED RigidBody surface_body_at(ContactSurface surface, float elapsed) {
  RigidBody rigid = rigid_static();
  rigid.velocity = surface.velocity;
  rigid.center = v3_scale(surface.velocity, elapsed);
  return rigid;
}

// What a contact presses on.
SHARED RigidBody manifold_partner(ScratchRef scratch, uint32_t number) {
  if (HAS_OBSTACLES(scratch)) {
    return surface_body_at(OBSTACLES(scratch).surfaces[number], OBSTACLES(scratch).elapsed);
  }
  return rigid_static();
}

// Whether a contact has a gap that this substep will not close, and no impulse to take back.
SHARED bool contact_is_idle(Contact contact, RigidBody rigid, RigidBody partner, float seconds) {
  ContactArms arms = contact_arms(contact, rigid, partner);
  float rate = v3_dot(contact.normal, pair_relative_velocity(rigid, partner, arms));
  return contact.normal_impulse == 0.0f && arms.separation + min_float(rate, 0.0f) * seconds > 0.0f;
}

// Work is measured relative to the partner, so an impulse from a moving obstacle does less.
SHARED void manifold_warm_start(ScratchRef scratch, INOUT(RigidBody) rigid) {
  RigidBody before = AT(rigid);
  KEEP_LOOP for (uint32_t i = 0u; i < SCRATCH(scratch).count; i++) {
    Contact contact = SCRATCH(scratch).contacts[i];
    if (HAS_OBSTACLES(scratch) && contact.normal_impulse == 0.0f) {
      continue;
    }
    RigidBody partner = manifold_partner(scratch, i);
    contact_warm_start(contact, rigid, REF(partner));
    if (HAS_OBSTACLES(scratch)) {
      SCRATCH(scratch).impact_work -= v3_dot(contact_impulse(contact), partner.velocity);
    }
  }
  SCRATCH(scratch).impact_work += terrain_work(before, AT(rigid));
}

SHARED void manifold_solve(ScratchRef scratch, INOUT(RigidBody) rigid, Softness soft,
                           float seconds) {
  RigidBody before = AT(rigid);
  float change = 1.0f;
  KEEP_LOOP for (int32_t sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE;
                 sweep++) {
    change = 0.0f;
    KEEP_LOOP for (uint32_t i = 0u; i < SCRATCH(scratch).count; i++) {
      RigidBody partner = manifold_partner(scratch, i);
      Contact contact = SCRATCH(scratch).contacts[i];
      if (HAS_OBSTACLES(scratch) && contact_is_idle(contact, AT(rigid), partner, seconds)) {
        continue;
      }
      change = max_float(change, contact_solve(REF(contact), rigid, REF(partner), soft, seconds));
      if (HAS_OBSTACLES(scratch)) {
        Vec3 added =
            v3_sub(contact_impulse(contact), contact_impulse(SCRATCH(scratch).contacts[i]));
        SCRATCH(scratch).impact_work -= v3_dot(added, partner.velocity);
      }
      SCRATCH(scratch).contacts[i].normal_impulse = contact.normal_impulse;
      SCRATCH(scratch).contacts[i].friction_impulse = contact.friction_impulse;
      SCRATCH(scratch).contacts[i].pressed = contact.pressed;
    }
  }
  SCRATCH(scratch).impact_work += terrain_work(before, AT(rigid));
}

// Adds the contacts' current impulses to the tick's ImpactSum.
SHARED void manifold_sum_impact(ScratchRef scratch, RigidBody rigid) {
  KEEP_LOOP for (uint32_t i = 0u; i < SCRATCH(scratch).count; i++) {
    Contact contact = SCRATCH(scratch).contacts[i];
    SCRATCH(scratch).impact =
        impact_sum_add(SCRATCH(scratch).impact, contact_impulse(contact), contact.normal,
                       v3_add(rigid.center, axes_to_world(rigid.axes, contact.anchor_a)));
  }
}

// Caches the contacts that pushed, to warm start the next tick, and zeroes all impulses. Contacts
// among obstacles have no feature ids, and are not cached. Returns how many pushed.
SHARED uint32_t manifold_cache(ScratchRef scratch) {
  uint32_t count = 0u;
  KEEP_LOOP for (uint32_t i = 0u; i < SCRATCH(scratch).count; i++) {
    if (SCRATCH(scratch).contacts[i].pressed) {
      if (!HAS_OBSTACLES(scratch)) {
        CachedContact cached = {SCRATCH(scratch).features[i],
                                contact_impulse(SCRATCH(scratch).contacts[i])};
        SCRATCH(scratch).state.contacts[count] = cached;
      }
      count++;
    }
    SCRATCH(scratch).contacts[i].normal_impulse = 0.0f;
    SCRATCH(scratch).contacts[i].friction_impulse = v3_all(0.0f);
  }
  SCRATCH(scratch).state.vehicle.contact_count = HAS_OBSTACLES(scratch) ? 0u : count;
  return count;
}

SHARED float manifold_restitution(ScratchRef scratch, uint32_t number, float hull_restitution) {
  if (HAS_OBSTACLES(scratch)) {
    return max_float(hull_restitution, OBSTACLES(scratch).surfaces[number].restitution);
  }
  return hull_restitution;
}

// Comes after manifold_cache, which leaves the impulses at zero.
SHARED void manifold_apply_restitution(ScratchRef scratch, INOUT(RigidBody) rigid,
                                       float hull_restitution) {
  RigidBody before = AT(rigid);
  float max_restitution = hull_restitution;
  for (uint32_t i = 0u; HAS_OBSTACLES(scratch) && i < SCRATCH(scratch).count; i++) {
    max_restitution = manifold_restitution(scratch, i, max_restitution);
  }
  float change = max_restitution > 0.0f ? 1.0f : 0.0f;
  KEEP_LOOP for (int32_t sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE;
                 sweep++) {
    change = 0.0f;
    KEEP_LOOP for (uint32_t i = 0u; i < SCRATCH(scratch).count; i++) {
      RigidBody partner = manifold_partner(scratch, i);
      Contact contact = SCRATCH(scratch).contacts[i];
      float restitution = manifold_restitution(scratch, i, hull_restitution);
      if (HAS_OBSTACLES(scratch) && restitution == 0.0f) {
        continue;
      }
      change = max_float(change,
                         contact_apply_restitution(REF(contact), rigid, REF(partner), restitution));
      SCRATCH(scratch).contacts[i].normal_impulse = contact.normal_impulse;
    }
  }
  float bounce_work = terrain_work(before, AT(rigid));
  for (uint32_t i = 0u; HAS_OBSTACLES(scratch) && i < SCRATCH(scratch).count; i++) {
    bounce_work -= v3_dot(contact_impulse(SCRATCH(scratch).contacts[i]),
                          OBSTACLES(scratch).surfaces[i].velocity);
  }
  RigidBody terrain = rigid_static();
  float fraction =
      restitution_limit_energy(before, rigid, rigid_static(), REF(terrain), bounce_work,
                               SCRATCH(scratch).impact_work, max_restitution);
  KEEP_LOOP for (uint32_t i = 0u; i < SCRATCH(scratch).count; i++) {
    SCRATCH(scratch).contacts[i].normal_impulse *= fraction;
  }
  rigid_limit_velocities(rigid);
}

// Among obstacles a hull is as soft as the many-body solver makes it.
SHARED Softness manifold_softness(ScratchRef scratch, float seconds) {
  if (HAS_OBSTACLES(scratch)) {
    return softness_make(PAIR_HERTZ_PER_RATE / seconds, PAIR_DAMPING_RATIO, seconds);
  }
  return softness_make(CONTACT_HERTZ, CONTACT_DAMPING_RATIO, seconds);
}

// The end of a substep, after the forces and manifold_warm_start: solves the contacts, moves the
// body, and relaxes. Where `has_contacts` is a constant false, only the move is compiled.
SHARED void manifold_end_substep(ScratchRef scratch, bool has_contacts, INOUT(RigidBody) rigid,
                                 Vec3 inertia, float seconds) {
  if (has_contacts) {
    manifold_solve(scratch, rigid, manifold_softness(scratch, seconds), seconds);
  }
  rigid_integrate_position(rigid, inertia, seconds);
  if (HAS_OBSTACLES(scratch)) {
    OBSTACLES(scratch).elapsed += seconds;
  }
  if (has_contacts) {
    manifold_solve(scratch, rigid, softness_rigid(), seconds);
    manifold_sum_impact(scratch, AT(rigid));
  }
}

// Follows the last substep. Returns how many contacts pushed during the tick.
SHARED uint32_t manifold_end_tick(ScratchRef scratch, INOUT(RigidBody) rigid,
                                  float hull_restitution) {
  uint32_t pressed = manifold_cache(scratch);
  manifold_apply_restitution(scratch, rigid, hull_restitution);
  manifold_sum_impact(scratch, AT(rigid));
  return pressed;
}

#endif
