// The overlap of two convex cores, by Gary Snethen's Minkowski portal refinement (MPR). It finds
// the face through which a ray from inside leaves the Minkowski difference, and needs only three
// points of memory, where the expanding polytope algorithm needs a whole mesh.
//
// The first ray goes from the shapes' middles through the origin. Each further ray goes from the
// origin along the last face's normal, which can only find a shallower face. If the origin is then
// beside an edge of that face, one more ray looks for the face beyond the edge. That ends at the
// least overlap if the overlap is shallow. In a deep one it may end at a direction that is only the
// best of those around it.
#ifndef JOUNCE_SHADERS_PHYSICS_COLLISION_PORTAL_REFINEMENT_H
#define JOUNCE_SHADERS_PHYSICS_COLLISION_PORTAL_REFINEMENT_H

#include "shaders/physics/collision/gjk.h"

#define PORTAL_MAX_STEPS 64u
#define PORTAL_MAX_RAYS 5u
// The face beyond an edge can be shallower only if the edge is within about so many depths.
#define PORTAL_EDGE_DEPTHS 3.0f
// A later ray starts this share of the way to the middle, so that it starts inside.
#define PORTAL_RAY_INSET 1e-3f

// A triangle of support points that the ray passes through, once `count` is 3.
STRUCT(Portal) {
  Simplex triangle;
  uint32_t count;
  Vec3 start;
  Vec3 direction;
  Vec3 search; // where to look for the next support point
};

SHARED Portal portal_begin(Simplex triangle, Vec3 start, Vec3 direction) {
  Portal portal = {triangle, 0u, start, direction, direction};
  return portal;
}

// Positive if the ray passes to the left of the edge from one point to the other, as seen from
// ahead.
SHARED float portal_side(Portal portal, SupportPoint from, SupportPoint to) {
  return v3_dot(v3_cross(v3_sub(from.point, portal.start), v3_sub(to.point, portal.start)),
                portal.direction);
}

SHARED Portal portal_add(Portal portal, SupportPoint added) {
  Simplex now = portal.triangle;
  Vec3 sides = v3(portal_side(portal, added, now.first), portal_side(portal, added, now.second),
                  portal_side(portal, added, now.third));
  // Which corner the point replaces.
  uint32_t corner = portal.count;
  if (portal.count == 1u && sides.x > 0.0f) {
    now.second = now.first;
    corner = 0u;
  } else if (portal.count == 2u) {
    corner = sides.x < 0.0f ? 1u : (sides.y > 0.0f ? 0u : 2u);
  } else if (portal.count == 3u) {
    corner =
        sides.x >= 0.0f && sides.y <= 0.0f ? 2u : (sides.y >= 0.0f && sides.z <= 0.0f ? 0u : 1u);
  }
  if (corner == 0u) {
    now.first = added;
  } else if (corner == 1u) {
    now.second = added;
  } else {
    now.third = added;
  }
  portal.count += portal.count < 2u || (portal.count == 2u && corner == 2u) ? 1u : 0u;
  portal.triangle = now;

  Vec3 first = v3_sub(now.first.point, portal.start);
  Vec3 search = portal.count == 3u
                    ? simplex_normal(now)
                    : v3_cross(first, portal.count == 1u ? portal.direction
                                                         : v3_sub(now.second.point, portal.start));
  // A first point that is on the ray leaves any direction across the ray.
  Vec3 any =
      v3_cross(portal.direction, fabsf(portal.direction.x) < 0.6f ? v3(1, 0, 0) : v3(0, 1, 0));
  portal.search = v3_unit(v3_dot(search, search) > 1e-30f ? search : any);
  return portal;
}

// The offset from the origin, in the triangle's plane, to the nearest line through two corners.
SHARED Vec3 portal_nearest_edge(Portal portal) {
  Vec3 nearest = v3_all(1e15f);
  Simplex corners = portal.triangle;
  KEEP_LOOP for (uint32_t i = 0u; i < 3u; i++) {
    Vec3 out_of =
        v3_unit(v3_cross(v3_sub(corners.second.point, corners.first.point), portal.search));
    Vec3 offset = v3_scale(out_of, max_float(v3_dot(out_of, corners.first.point), 1e-9f));
    nearest = v3_dot(offset, offset) < v3_dot(nearest, nearest) ? offset : nearest;
    corners = simplex_rotated(corners);
  }
  return nearest;
}

SHARED Separation portal_separation(PlacedShape a, PlacedShape b) {
  float tolerance =
      2.0f * GJK_TOLERANCE * (v3_length(a.geometry.core) + v3_length(b.geometry.core));
  SupportPoint middle = {v3_sub(placed_interior(a), placed_interior(b)), placed_interior(a)};
  Simplex none = {middle, middle, middle};
  Portal portal =
      portal_begin(none, middle.point, v3_unit(v3_sub(v3(0.0f, -1e-15f, 0.0f), middle.point)));
  Separation best = {-1e30f, v3(0, 1, 0), middle.on_a, true};
  uint32_t rays = 0u;
  bool has_passed_edge = false;
  KEEP_LOOP for (uint32_t step = 0u; rays < PORTAL_MAX_RAYS && step < PORTAL_MAX_STEPS; step++) {
    SupportPoint added = support_of_difference(a, b, portal.search);
    float depth = v3_dot(portal.search, added.point);
    bool is_on_surface = portal.count == 3u &&
                         depth - v3_dot(portal.search, portal.triangle.first.point) < tolerance;
    if (-depth > best.distance - (is_on_surface ? tolerance : 0.0f)) {
      Vec3 weights = v3_max(simplex_weights(portal.triangle), v3_all(0.0f));
      float total = weights.x + weights.y + weights.z;
      best.distance = -depth;
      best.normal = v3_negate(portal.search);
      best.point = portal.count == 3u && total > 0.0f
                       ? simplex_point_on_a(portal.triangle, v3_divide(weights, total))
                       : added.on_a;
    }
    if (is_on_surface) {
      Vec3 weights = simplex_weights(portal.triangle);
      bool is_nearest = v3_min_component(weights) >= 0.0f && v3_max_component(weights) > 0.0f &&
                        -depth >= best.distance;
      Vec3 direction = v3_negate(best.normal);
      if (is_nearest && !has_passed_edge) {
        Vec3 edge = portal_nearest_edge(portal);
        has_passed_edge = true;
        is_nearest = v3_length(edge) > PORTAL_EDGE_DEPTHS * depth;
        direction = v3_unit(edge);
      }
      rays += is_nearest ? PORTAL_MAX_RAYS : 1u;
      portal = portal_begin(none, v3_scale(middle.point, PORTAL_RAY_INSET), direction);
    } else {
      portal = portal_add(portal, added);
    }
  }
  return best;
}

#endif
