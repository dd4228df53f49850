// The sphere, whose core is one point. shape.h describes the operations.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_SPHERE_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_SPHERE_H

#include "shaders/physics/shapes/capsule.h"

SHARED ShapeCounts sphere_shape_counts(ShapeGeometry sphere) {
  UNUSED_PARAMETER(sphere);
  ShapeCounts counts = {1u, 1u, 1u};
  return counts;
}

SHARED Vec3 sphere_shape_support(ShapeGeometry sphere, Vec3 direction) {
  return v3_scale(direction, sphere.radius);
}

#define sphere_shape_face capsule_shape_face
#define sphere_shape_face_corner capsule_shape_face_corner

SHARED ShapeProbe sphere_shape_probe(ShapeGeometry sphere, uint32_t number) {
  UNUSED_PARAMETER(number);
  ShapeProbe probe = {
      v3_all(0.0f), v3_all(0.0f), sphere.radius, v3(0, 1, 0), ANY_DIRECTION, 0u, 1u};
  return probe;
}

SHARED ShapeCorner sphere_shape_corner(ShapeGeometry sphere, uint32_t number) {
  UNUSED_PARAMETER(sphere);
  UNUSED_PARAMETER(number);
  ShapeCorner corner = {v3_all(0.0f), v3(0, -1, 0), ANY_DIRECTION, v3_all(0.0f), rim_none()};
  return corner;
}

SHARED ShapeSample sphere_shape_sample(ShapeGeometry sphere, uint32_t number) {
  UNUSED_PARAMETER(number);
  ShapeSample found = {v3_all(0.0f), 0.0f, sphere.radius, rim_none()};
  return found;
}

#ifndef VULKAN

// The one dimension is the radius.
SHARED void sphere_shape_ranges(const double *radius, DimensionRange *ranges) {
  UNUSED_PARAMETER(radius);
  ranges[0] = (DimensionRange){SHAPE_MIN_SIZE / 2, SHAPE_MAX_SIZE / 2};
}

SHARED ShapeExtent sphere_shape_extent(const double *radius) {
  return (ShapeExtent){*radius, *radius, *radius};
}

SHARED void sphere_shape_dimensions(ShapeExtent extent, double *radius) { *radius = extent.x; }

SHARED bool sphere_shape_fits(ShapeExtent e) { return e.x > 0 && e.y == e.x && e.z == e.x; }

SHARED ShapeMass sphere_shape_mass(ShapeExtent extent) { return capsule_shape_mass(extent); }

#endif

#endif
