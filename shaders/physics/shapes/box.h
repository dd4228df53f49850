// The box. shape.h describes the operations.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_BOX_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_BOX_H

#include "shaders/physics/shapes/geometry.h"

#define BOX_CORNERS 8u
#define BOX_EDGE_PIECES 4u
// The corners, and the middles of the edges and faces.
#define BOX_SAMPLES 26u

SHARED ShapeCounts box_shape_counts(ShapeGeometry box) {
  UNUSED_PARAMETER(box);
  ShapeCounts counts = {BOX_CORNERS + 12u * BOX_EDGE_PIECES, BOX_CORNERS, BOX_SAMPLES};
  return counts;
}

SHARED Vec3 box_shape_support(ShapeGeometry box, Vec3 direction) {
  return rounded_box_support(box.core, 0.0f, direction);
}

SHARED ShapeFace box_shape_face(ShapeGeometry box, Vec3 direction) {
  UNUSED_PARAMETER(box);
  Vec3 axis = rounded_box_distance(v3_all(2.0f), 0.0f, direction).normal;
  ShapeFace face = {4u, 0u, axis, v3_abs(v3(axis.z, axis.x, axis.y))};
  return face;
}

SHARED Vec3 box_shape_face_corner(ShapeGeometry box, ShapeFace face, uint32_t number) {
  Vec3 signs = v3_add_scaled(face.normal, face.side, sign_of_bit(number + 1u, 1u));
  return v3_mul(box.core,
                v3_add_scaled(signs, v3_cross(face.normal, face.side), sign_of_bit(number, 1u)));
}

// The corners come first, and then the pieces of the edges along X, Y and Z.
SHARED ShapeProbe box_shape_probe(ShapeGeometry box, uint32_t number) {
  uint32_t edge = (number - BOX_CORNERS) / BOX_EDGE_PIECES;
  uint32_t bits = number < BOX_CORNERS ? number : edge;
  Vec3 signs = v3(sign_of_bit(bits, 0u), sign_of_bit(bits, 1u), sign_of_bit(bits, 2u));
  if (number < BOX_CORNERS) {
    ShapeProbe corner = {v3_mul(signs, box.core), v3_all(0.0f), 0.0f, v3_normalize(signs),
                         radians_of(55.0f),       0u,           1u};
    return corner;
  }
  signs = edge < 4u ? v3(0.0f, signs.x, signs.y)
                    : (edge < 8u ? v3(signs.x, 0.0f, signs.y) : v3(signs.x, signs.y, 0.0f));
  Vec3 along = v3_mul(v3_sub(v3_all(1.0f), v3_abs(signs)), box.core);
  ShapeProbe probe = {v3_sub(v3_mul(signs, box.core), along),
                      v3_scale(along, 2.0f),
                      0.0f,
                      v3_normalize(signs),
                      radians_of(45.0f),
                      number % BOX_EDGE_PIECES,
                      BOX_EDGE_PIECES};
  return probe;
}

SHARED ShapeCorner box_shape_corner(ShapeGeometry box, uint32_t number) {
  Vec3 signs = v3(sign_of_bit(number, 1u), sign_of_bit(number, 0u), sign_of_bit(number, 2u));
  Vec3 medial = v3_add(box.core, v3_all(v3_max_component(v3_negate(box.core))));
  ShapeCorner corner = {v3_mul(signs, box.core), v3_normalize(signs), radians_of(55.0f),
                        v3_mul(signs, medial), rim_none()};
  return corner;
}

SHARED ShapeSample box_shape_sample(ShapeGeometry box, uint32_t number) {
  // Three digits in base 3, which skip the box's middle.
  uint32_t code = number + TO_UINT(number >= BOX_SAMPLES / 2u);
  Vec3 signs = v3_sub(v3(TO_FLOAT(code % 3u), TO_FLOAT(code / 3u % 3u), TO_FLOAT(code / 9u % 3u)),
                      v3_all(1.0f));
  ShapeSample found = {v3_mul(box.core, signs), -0.4f * CONTACT_SLOP * v3_dot(signs, signs), 0.0f,
                       rim_none()};
  return found;
}

#ifndef VULKAN

// The dimensions are the three sides.
SHARED void box_shape_ranges(const double *sides, DimensionRange *ranges) {
  UNUSED_PARAMETER(sides);
  ranges[0] = ranges[1] = ranges[2] = (DimensionRange){SHAPE_MIN_SIZE, SHAPE_MAX_SIZE};
}

SHARED ShapeExtent box_shape_extent(const double *sides) {
  return (ShapeExtent){sides[0] / 2, sides[1] / 2, sides[2] / 2};
}

SHARED void box_shape_dimensions(ShapeExtent extent, double *sides) {
  sides[0] = 2 * extent.x;
  sides[1] = 2 * extent.y;
  sides[2] = 2 * extent.z;
}

SHARED bool box_shape_fits(ShapeExtent e) { return e.x > 0 && e.y > 0 && e.z > 0; }

SHARED ShapeMass box_shape_mass(ShapeExtent e) {
  double volume = 8 * e.x * e.y * e.z;
  return (ShapeMass){volume,
                     {volume * (e.y * e.y + e.z * e.z) / 3, volume * (e.x * e.x + e.z * e.z) / 3,
                      volume * (e.x * e.x + e.y * e.y) / 3}};
}

#endif

#endif
