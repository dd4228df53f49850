// How far two convex shapes are apart, and where they come nearest when one moves in a straight
// line past the other.
#ifndef JOUNCE_SHADERS_PHYSICS_COLLISION_CONVEX_SEPARATION_H
#define JOUNCE_SHADERS_PHYSICS_COLLISION_CONVEX_SEPARATION_H

#include "shaders/physics/collision/portal_refinement.h"

// The sine of the angle within which a normal is square to a cylinder's axis.
#define CYLINDER_SIDE_SINE 0.005f
#define APPROACH_MAX_STEPS 8u
#define APPROACH_NEAR_GRAZES 5.0f

// Cuts a box down to the part around another shape, which changes neither their distance nor their
// overlap. The corners of a wide floor would otherwise drown the result in rounding errors. Well
// within its rim a cylinder is taken for a box.
SHARED PlacedShape box_part_near(PlacedShape box, PlacedShape other) {
  Vec3 core = box.geometry.core;
  Vec3 local = placed_local(box, other.center);
  float depth = max_float(v3_min_component(v3_sub(core, v3_abs(local))), 0.0f);
  Vec3 reach = v3_all(2.0f * (placed_bounding_radius(other) + depth) + PAIR_MARGIN);
  Vec3 nearest = v3_clamp(local, v3_negate(core), core);
  Vec3 low = v3_max(v3_sub(nearest, reach), v3_negate(core));
  Vec3 high = v3_min(v3_add(nearest, reach), core);
  float rim_room = core.x - v3_length(v3(local.x, 0.0f, local.z));
  if (box.geometry.type == SHAPE_BOX ||
      (box.geometry.type == SHAPE_CYLINDER && rim_room > 1.5f * reach.x)) {
    box.geometry.type = SHAPE_BOX;
    box.center = placed_point(box, v3_mix(low, high, 0.5f));
    box.geometry.core = v3_scale(v3_sub(high, low), 0.5f);
  }
  return box;
}

// The capsule that has a cylinder's side. Other shapes stay as they are.
SHARED PlacedShape cylinder_as_capsule(PlacedShape shape) {
  if (shape.geometry.type == SHAPE_CYLINDER) {
    shape.geometry.type = SHAPE_CAPSULE;
    shape.geometry.radius += shape.geometry.core.x;
    shape.geometry.core = v3(0.0f, shape.geometry.core.y, 0.0f);
  }
  return shape;
}

SHARED bool leans_along_cylinder(PlacedShape shape, Vec3 normal) {
  return shape.geometry.type == SHAPE_CYLINDER &&
         fabsf(v3_dot(shape.axes.y, normal)) > CYLINDER_SIDE_SINE;
}

// How far two shapes are apart along the axis of one, if that is a cylinder.
SHARED float gap_along_cylinder(PlacedShape shape, PlacedShape other) {
  Vec3 axis = shape.axes.y;
  Vec3 up = v3_scale(
      axis, v3_dot(v3_sub(placed_interior(other), shape.center), axis) < 0.0f ? -1.0f : 1.0f);
  float gap = v3_dot(v3_sub(placed_core_support(other, v3_negate(up)), shape.center), up) -
              shape.geometry.core.y - other.geometry.radius;
  return shape.geometry.type == SHAPE_CYLINDER ? gap : -1e30f;
}

// The separation of the surfaces. Past `max_distance` it is only a lower bound. Unless
// `measures_overlap`, it is not found for shapes whose cores overlap.
//
// On a curved surface the search only approaches the normal, and the least error would set a
// cylinder rolling. So cylinders are first taken for capsules, which is exact for their sides.
SHARED Separation convex_separation(PlacedShape a, PlacedShape b, float max_distance,
                                    bool measures_overlap) {
  PlacedShape near_a = box_part_near(a, b);
  PlacedShape near_b = box_part_near(b, a);
  bool has_cylinder =
      near_a.geometry.type == SHAPE_CYLINDER || near_b.geometry.type == SHAPE_CYLINDER;
  Separation found = {0.0f, v3(0, 1, 0), a.center, false};
  KEEP_LOOP for (uint32_t tries = has_cylinder ? 2u : 1u; tries > 0u; tries--) {
    PlacedShape one = near_a;
    PlacedShape other = near_b;
    if (tries == 2u) {
      one = cylinder_as_capsule(one);
      other = cylinder_as_capsule(other);
    }
    float radii = one.geometry.radius + other.geometry.radius;
    found = gjk_separation(one, other, max_distance + radii);
    if (!found.is_found && tries == 1u && measures_overlap) {
      found = portal_separation(one, other);
    }
    found.distance -= radii;
    found.point = v3_add_scaled(found.point, found.normal, -one.geometry.radius);
    bool leans =
        leans_along_cylinder(near_a, found.normal) || leans_along_cylinder(near_b, found.normal);
    // An overlap through a cap is not to be left through the side.
    if (tries == 2u && !leans) {
      leans = max_float(gap_along_cylinder(a, b), gap_along_cylinder(b, a)) > found.distance;
    }
    if (found.is_found && (!leans || found.distance > max_distance)) {
      break;
    }
  }
  return found;
}

// The separation at some fraction of a's travel. Its point has moved with a.
STRUCT(ConvexApproach) {
  Separation separation;
  float time;
  float graze_depth; // how far the rest of the travel dips under the plane, if that is little
  bool is_near;      // they come within the margin
};

// Conservative advancement. It ends where the shapes overlap by a little, or at a plane that lets a
// pass. Stopping at the first touch would have a shape that slides along a floor of boxes strike
// the side of each. Unless b `may_have_seams`, it does stop just short of that, which is far
// cheaper.
SHARED ConvexApproach convex_approach(PlacedShape a, PlacedShape b, Vec3 travel, float margin,
                                      bool may_have_seams) {
  float thickness = v3_min_component(a.geometry.core) + a.geometry.radius +
                    v3_min_component(b.geometry.core) + b.geometry.radius;
  float graze = min_float(PROBE_GRAZE, 0.25f * thickness);
  ConvexApproach approach;
  float time = 0.0f;
  KEEP_LOOP for (uint32_t step = 0u; step < APPROACH_MAX_STEPS; step++) {
    Separation now = convex_separation(placed_moved(a, v3_scale(travel, time)), b,
                                       margin + v3_length(travel) * (1.0f - time), true);
    float rate = min_float(v3_dot(now.normal, travel), 0.0f);
    float least = now.distance + rate * (1.0f - time);
    approach.separation = now;
    approach.time = time;
    approach.is_near = least < margin;
    approach.graze_depth = least >= -graze ? max_float(-least, 0.0f) : 0.0f;
    if (now.distance < (may_have_seams ? -graze : APPROACH_NEAR_GRAZES * graze) ||
        least >= -graze) {
      break;
    }
    time = min_float(time + (now.distance + (may_have_seams ? 2.0f : -2.0f) * graze) / -rate, 1.0f);
  }
  return approach;
}

#endif
