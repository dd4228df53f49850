// The capsule, which stands along Y. shape.h describes the operations.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_CAPSULE_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_CAPSULE_H

#include "shaders/physics/shapes/geometry.h"

#define CAPSULE_CORE_PIECES 14u

SHARED ShapeCounts capsule_shape_counts(ShapeGeometry capsule) {
  UNUSED_PARAMETER(capsule);
  ShapeCounts counts = {2u + CAPSULE_CORE_PIECES, 2u, ROUND_MAX_SAMPLES};
  return counts;
}

SHARED Vec3 capsule_shape_support(ShapeGeometry capsule, Vec3 direction) {
  return rounded_box_support(capsule.core, capsule.radius, direction);
}

SHARED ShapeFace capsule_shape_face(ShapeGeometry capsule, Vec3 direction) {
  ShapeFace face = {capsule.core.y > 0.0f ? 2u : 1u, 0u,
                    v3_unit(v3(direction.x, 0.0f, direction.z)), v3_all(0.0f)};
  return face;
}

SHARED Vec3 capsule_shape_face_corner(ShapeGeometry capsule, ShapeFace face, uint32_t number) {
  UNUSED_PARAMETER(face);
  return v3_scale(capsule.core, sign_of_bit(number, 0u));
}

// The two ends come first, and then the pieces of the core.
SHARED ShapeProbe capsule_shape_probe(ShapeGeometry capsule, uint32_t number) {
  Vec3 end = v3(0.0f, (number & 1u) == 0u ? 1.0f : -1.0f, 0.0f);
  if (number >= 2u) {
    ShapeProbe side = {v3_negate(capsule.core), v3_scale(capsule.core, 2.0f),
                       capsule.radius,          end,
                       ANY_DIRECTION,           number - 2u,
                       CAPSULE_CORE_PIECES};
    return side;
  }
  ShapeProbe probe = {
      v3_mul(end, capsule.core), v3_all(0.0f), capsule.radius, end, radians_of(90.0f), 0u, 1u};
  return probe;
}

SHARED ShapeCorner capsule_shape_corner(ShapeGeometry capsule, uint32_t number) {
  float side = sign_of_bit(number, 0u);
  Vec3 end = v3(0.0f, side * capsule.core.y, 0.0f);
  ShapeCorner corner = {end, v3(0.0f, side, 0.0f), radians_of(90.0f), end, rim_none()};
  return corner;
}

SHARED ShapeSample capsule_shape_sample(ShapeGeometry capsule, uint32_t number) {
  float along = 1.0f - 2.0f * TO_FLOAT(number) / TO_FLOAT(ROUND_MAX_SAMPLES - 1u);
  ShapeSample found = {v3_scale(capsule.core, along), 0.0f, capsule.radius, rim_none()};
  return found;
}

#ifndef VULKAN

// The dimensions are the radius, and the height from tip to tip.
SHARED void capsule_shape_ranges(const double *dimensions, DimensionRange *ranges) {
  ranges[0] = (DimensionRange){SHAPE_MIN_SIZE / 2, SHAPE_MAX_SIZE / 2};
  ranges[1] = (DimensionRange){2 * dimensions[0], SHAPE_MAX_SIZE};
}

SHARED ShapeExtent capsule_shape_extent(const double *dimensions) {
  return (ShapeExtent){dimensions[0], dimensions[1] / 2, dimensions[0]};
}

SHARED void capsule_shape_dimensions(ShapeExtent extent, double *dimensions) {
  dimensions[0] = extent.x;
  dimensions[1] = 2 * extent.y;
}

SHARED bool capsule_shape_fits(ShapeExtent e) { return e.x > 0 && e.z == e.x && e.y >= e.x; }

// A capsule is a cylinder between two halves of a ball.
SHARED ShapeMass capsule_shape_mass(ShapeExtent extent) {
  double r = extent.x;
  double core = extent.y - r;
  double cylinder = 2 * GLM_PI * r * r * core;
  double ball = 4 * GLM_PI * r * r * r / 3;
  double across = cylinder * (r * r / 4 + core * core / 3) +
                  ball * (0.4 * r * r + core * core + 0.75 * core * r);
  return (ShapeMass){cylinder + ball, {across, (cylinder / 2 + 0.4 * ball) * r * r, across}};
}

#endif

#endif
