// The distance between the cores of two convex shapes, by the method of Gilbert, Johnson and
// Keerthi (GJK). It walks a simplex of support points of the shapes' Minkowski difference, a - b,
// towards the origin.
#ifndef JOUNCE_SHADERS_PHYSICS_COLLISION_GJK_H
#define JOUNCE_SHADERS_PHYSICS_COLLISION_GJK_H

#include "shaders/physics/collision/placed_shape.h"

#define GJK_MAX_STEPS 32u
// As a share of the shapes' size: the error at which the walk stops, and the distance under which
// rounding hides the direction.
#define GJK_TOLERANCE 1e-6f
#define GJK_LEAST_DISTANCE 4e-6f

// How far two shapes are apart along one direction. That is never more than their distance.
STRUCT(Separation) {
  float distance; // negative if they overlap
  Vec3 normal;    // from b to a
  Vec3 point;     // the nearest of a
  bool is_found;
};

STRUCT(SupportPoint) {
  Vec3 point; // of a - b
  Vec3 on_a;
};

SHARED SupportPoint support_of_difference(PlacedShape a, PlacedShape b, Vec3 direction) {
  Vec3 on_a = placed_core_support(a, direction);
  SupportPoint found = {v3_sub(on_a, placed_core_support(b, v3_negate(direction))), on_a};
  return found;
}

// A simplex of fewer than three points repeats one.
STRUCT(Simplex) {
  SupportPoint first;
  SupportPoint second;
  SupportPoint third;
};

SHARED Simplex simplex_rotated(Simplex simplex) {
  Simplex rotated = {simplex.second, simplex.third, simplex.first};
  return rotated;
}

// The origin's projection on the plane of a triangle: the weights of the three corners. They are
// all 0 if the triangle has no area.
SHARED Vec3 simplex_weights(Simplex triangle) {
  Vec3 apex = triangle.first.point;
  Vec3 one = v3_sub(triangle.second.point, apex);
  Vec3 other = v3_sub(triangle.third.point, apex);
  Vec3 normal = v3_cross(one, other);
  float square = v3_dot(normal, normal);
  bool has_area = square > 1e-11f * v3_dot(one, one) * v3_dot(other, other) + 1e-36f;
  float second = v3_dot(v3_cross(other, apex), normal) / square;
  float third = v3_dot(v3_cross(apex, one), normal) / square;
  return has_area ? v3(1.0f - second - third, second, third) : v3_all(0.0f);
}

SHARED Vec3 simplex_normal(Simplex triangle) {
  return v3_unit(v3_cross(v3_sub(triangle.second.point, triangle.first.point),
                          v3_sub(triangle.third.point, triangle.first.point)));
}

SHARED Vec3 simplex_point_on_a(Simplex simplex, Vec3 weights) {
  Axes corners = {simplex.first.on_a, simplex.second.on_a, simplex.third.on_a};
  return axes_to_world(corners, weights);
}

// A simplex, and its nearest point to the origin.
STRUCT(GjkState) {
  Simplex simplex;
  Vec3 weights;
  Vec3 nearest;
  float square; // of the distance
};

SHARED GjkState gjk_nearer(GjkState best, Simplex simplex, Vec3 weights, Vec3 nearest,
                           bool is_valid) {
  GjkState other = {simplex, weights, nearest, v3_dot(nearest, nearest)};
  if (is_valid && other.square < best.square) {
    best = other;
  }
  return best;
}

// The nearest of the edges and faces that a new point makes with the simplex. The nearest point is
// made square to its edge or face, since a sum of corners would point any way at a small distance.
SHARED GjkState gjk_extend(Simplex simplex, SupportPoint added) {
  GjkState best = {simplex, v3_all(0.0f), v3_all(0.0f), 1e30f};
  UNROLL for (uint32_t i = 0u; i < 3u; i++) {
    Vec3 edge = v3_sub(simplex.first.point, added.point);
    float square = max_float(v3_dot(edge, edge), 1e-30f);
    float along = clamp_float(-v3_dot(added.point, edge) / square, 0.0f, 1.0f);
    Vec3 nearest = v3_add_scaled(added.point, edge, along);
    if (along > 0.0f && along < 1.0f) {
      nearest = v3_add_scaled(nearest, edge, -v3_dot(nearest, edge) / square);
    }
    Simplex segment = {added, simplex.first, added};
    best = gjk_nearer(best, segment, v3(1.0f - along, along, 0.0f), nearest, true);

    Simplex triangle = {added, simplex.first, simplex.second};
    Vec3 weights = simplex_weights(triangle);
    Vec3 normal = simplex_normal(triangle);
    // A face wins a near tie with its own edge, as rounding may have it lose.
    bool is_inside = v3_min_component(weights) > 0.0f;
    nearest = v3_scale(normal, v3_dot(normal, added.point));
    best.square *= is_inside ? 1.00001f : 1.0f;
    best = gjk_nearer(best, triangle, weights, nearest, is_inside);
    simplex = simplex_rotated(simplex);
  }
  return best;
}

// Whether the line from a point through the origin passes through the triangle.
SHARED bool simplex_surrounds(Simplex triangle, Vec3 point) {
  Vec3 sides = v3(v3_dot(point, v3_cross(triangle.first.point, triangle.second.point)),
                  v3_dot(point, v3_cross(triangle.second.point, triangle.third.point)),
                  v3_dot(point, v3_cross(triangle.third.point, triangle.first.point)));
  return v3_min_component(sides) > 0.0f || v3_max_component(sides) < 0.0f;
}

// The separation is not found if the cores touch or overlap. The walk stops once it has shown them
// to be over `max_distance` apart, and the point then means nothing.
SHARED Separation gjk_separation(PlacedShape a, PlacedShape b, float max_distance) {
  float size = v3_length(a.geometry.core) + v3_length(b.geometry.core);
  Vec3 apart = v3_sub(placed_interior(a), placed_interior(b));
  SupportPoint none = {apart, a.center};
  Simplex empty = {none, none, none};
  GjkState state = {empty, v3(1, 0, 0), v3_add(apart, v3(0.0f, 1e-15f, 0.0f)), 1e30f};
  Separation best = {-1e30f, v3(0, 1, 0), a.center, true};
  bool continues = true;
  KEEP_LOOP for (uint32_t step = 0u; continues && step < GJK_MAX_STEPS; step++) {
    Vec3 normal = v3_unit(state.nearest);
    SupportPoint added = support_of_difference(a, b, v3_negate(normal));
    float gap = v3_dot(normal, added.point);
    float tolerance = GJK_TOLERANCE * (size + fabsf(gap));
    // Of two directions that are as good as each other, the later one is the more exact.
    best.normal = gap > best.distance - tolerance ? normal : best.normal;
    best.distance = gap > best.distance - tolerance ? gap : best.distance;
    bool encloses =
        gap < 0.0f && state.weights.z > 0.0f && simplex_surrounds(state.simplex, added.point);
    Simplex alone = {added, added, added};
    if (step == 0u) {
      state.simplex = alone;
    }
    GjkState next = gjk_extend(state.simplex, added);
    continues = gap <= max_distance && sqrtf(state.square) - gap > tolerance &&
                next.square < state.square && !encloses;
    if (continues) {
      state = next;
    }
    best.is_found = !encloses && sqrtf(state.square) > GJK_LEAST_DISTANCE * size;
    continues = continues && best.is_found;
  }
  best.is_found = best.is_found && best.distance > 0.0f;
  best.point = simplex_point_on_a(state.simplex, state.weights);
  return best;
}

#endif
