// Sweeps one shape in a straight line until it touches another. Either may be a compound. With no
// distance to go, that tests whether they overlap.
#ifndef JOUNCE_SHADERS_PHYSICS_COLLISION_SHAPE_SWEEP_H
#define JOUNCE_SHADERS_PHYSICS_COLLISION_SHAPE_SWEEP_H

#include "shaders/physics/collision/convex_separation.h"

// m. Shapes that come this near have touched.
#define SWEEP_TOLERANCE 1e-4f
#define SWEEP_MAX_STEPS 32u
#define SWEEP_MISSED 1e30f
// What a separation counts as, in steps of a traversal.
#define STEPS_PER_SEPARATION 8u

STRUCT(SweepHit) {
  Vec3 normal; // out of what was hit, or against the direction if they overlap at the start
  float distance;
  uint32_t child; // of what was hit, in the order in which they are stored
  uint32_t steps;
};

SHARED SweepHit sweep_hit_none(void) {
  SweepHit none = {v3_all(0.0f), SWEEP_MISSED, 0u, 0u};
  return none;
}

// Conservative advancement of a convex shape. `direction` is a unit vector.
SHARED SweepHit convex_sweep(PlacedShape moving, PlacedShape target, Vec3 direction,
                             float max_distance) {
  SweepHit hit = {v3_negate(direction), 0.0f, 0u, 0u};
  KEEP_LOOP for (uint32_t step = 0u; step < SWEEP_MAX_STEPS; step++) {
    Separation now =
        convex_separation(placed_moved(moving, v3_scale(direction, hit.distance)), target,
                          max_distance - hit.distance + SWEEP_TOLERANCE, false);
    hit.steps += STEPS_PER_SEPARATION;
    if (!now.is_found || now.distance < -SWEEP_TOLERANCE) {
      break;
    }
    float rate = -v3_dot(now.normal, direction);
    hit.normal = now.normal;
    if (now.distance < SWEEP_TOLERANCE) {
      float rest = rate > 0.1f ? max_float(now.distance, 0.0f) / rate : 0.0f;
      hit.distance = min_float(hit.distance + rest, max_distance);
      break;
    }
    // It stops short, where the next normal can still be told.
    hit.distance += (now.distance - 0.5f * SWEEP_TOLERANCE) / max_float(rate, 1e-12f);
    if (hit.distance > max_distance) {
      hit.distance = SWEEP_MISSED;
      break;
    }
  }
  return hit;
}

// Whether a ball that holds `moving` may touch the hull of `target` on its way.
SHARED bool sweep_may_touch(PlacedShape moving, PlacedShape target, Vec3 travel) {
  Vec3 middle = placed_local(target, v3_add_scaled(moving.center, travel, 0.5f));
  return target.geometry.type == SHAPE_TRIANGLE ||
         rounded_box_distance(target.geometry.core, target.geometry.radius, middle).distance <
             placed_bounding_radius(moving) + 0.5f * v3_length(travel) + 2.0f * SWEEP_TOLERANCE;
}

// The shapes count as touching once they are within `slack`.
SHARED SweepHit shape_sweep(PlacedShape moving, PlacedShape target, Vec3 direction,
                            float max_distance, float slack) {
  SweepHit best = sweep_hit_none();
  uint32_t steps = 0u;
  float margin = slack + 2.0f * SWEEP_TOLERANCE;
  ChildWalk outer = placed_walk_begin(moving, target, v3_scale(direction, -max_distance), margin);
  KEEP_LOOP while (best.distance > 0.0f && child_walk_next(moving.geometry, REF(outer))) {
    PlacedShape part = placed_child(moving, outer.child);
    part.geometry.radius += slack;
    Vec3 travel = v3_scale(direction, min_float(max_distance, best.distance));
    ChildWalk inner = placed_walk_begin(target, part, travel, margin);
    KEEP_LOOP while (best.distance > 0.0f && child_walk_next(target.geometry, REF(inner))) {
      PlacedShape other = placed_child(target, inner.child);
      if (sweep_may_touch(part, other, travel)) {
        SweepHit hit = convex_sweep(part, other, direction, min_float(max_distance, best.distance));
        hit.child = inner.child;
        steps += hit.steps;
        if (hit.distance < best.distance) {
          best = hit;
        }
      }
    }
    steps += inner.visits;
  }
  best.steps = steps + outer.visits;
  return best;
}

#endif
