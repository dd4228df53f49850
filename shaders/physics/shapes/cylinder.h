// The cylinder, which stands along Y and has sharp rims. shape.h describes the operations.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_CYLINDER_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_CYLINDER_H

#include "shaders/physics/shapes/capsule.h"

// A cap is clipped and probed as a polygon with this many corners. Half of them are also fixed
// corners against triangles and fields, where discs do the rolling.
#define CAP_CORNERS 16u
#define CYLINDER_AXIS_PIECES 14u
#define CYLINDER_SAMPLED_DISCS 5u

SHARED ShapeCounts cylinder_shape_counts(ShapeGeometry cylinder) {
  UNUSED_PARAMETER(cylinder);
  ShapeCounts counts = {2u * CAP_CORNERS + CYLINDER_AXIS_PIECES, CAP_CORNERS + 2u,
                        CAP_CORNERS + CYLINDER_SAMPLED_DISCS};
  return counts;
}

// The unit vector in the plane of a cap that is nearest to a direction.
SHARED Vec3 cylinder_radial(Vec3 direction) {
  float square = direction.x * direction.x + direction.z * direction.z;
  return square > 1e-30f ? v3_divide(v3(direction.x, 0.0f, direction.z), sqrtf(square))
                         : v3(1, 0, 0);
}

// Turns a radial vector about Y by sixteenths of a turn.
SHARED Vec3 cylinder_turned(Vec3 radial, uint32_t steps) {
  float cosine = (steps & 1u) != 0u ? 0.92387953f : 1.0f;
  float sine = (steps & 1u) != 0u ? 0.38268343f : 0.0f;
  Vec3 at = v3(radial.x * cosine + radial.z * sine, 0.0f, radial.z * cosine - radial.x * sine);
  at = (steps & 2u) != 0u ? v3_scale(v3(at.x + at.z, 0.0f, at.z - at.x), 0.70710678f) : at;
  at = (steps & 4u) != 0u ? v3(at.z, 0.0f, -at.x) : at;
  return (steps & 8u) != 0u ? v3_negate(at) : at;
}

SHARED Vec3 cylinder_shape_support(ShapeGeometry cylinder, Vec3 direction) {
  Vec3 radial = cylinder_radial(direction);
  return v3_mul(cylinder.core, v3(radial.x, direction.y < 0.0f ? -1.0f : 1.0f, radial.z));
}

SHARED DistanceSample cylinder_shape_distance(ShapeGeometry cylinder, Vec3 point) {
  Vec3 radial = cylinder_radial(point);
  // In the plane through the axis and the point, the cylinder is a rectangle.
  DistanceSample reading =
      rounded_box_distance(v3(cylinder.core.x, cylinder.core.y, 1e9f), cylinder.radius,
                           v3(v3_dot(point, radial), point.y, 0.0f));
  reading.normal = v3_add_scaled(v3(0.0f, reading.normal.y, 0.0f), radial, reading.normal.x);
  return reading;
}

// A tilted cap has its first corner where the rim is farthest. A level one keeps its corners still.
SHARED ShapeFace cylinder_shape_face(ShapeGeometry cylinder, Vec3 direction) {
  UNUSED_PARAMETER(cylinder);
  Vec3 radial = cylinder_radial(direction);
  float tilt = v3_dot(radial, direction);
  bool is_cap = fabsf(direction.y) > tilt;
  ShapeFace face = {is_cap ? CAP_CORNERS : 2u, 0u,
                    is_cap ? v3(0.0f, direction.y < 0.0f ? -1.0f : 1.0f, 0.0f) : radial,
                    tilt > RIM_FLAT_SINE ? radial : v3(1, 0, 0)};
  return face;
}

SHARED Vec3 cylinder_shape_face_corner(ShapeGeometry cylinder, ShapeFace face, uint32_t number) {
  bool is_cap = face.count == CAP_CORNERS;
  uint32_t steps = face.normal.y > 0.0f ? number : CAP_CORNERS - number;
  Vec3 radial = cylinder_turned(face.side, is_cap ? steps : 0u);
  return v3_mul(cylinder.core,
                v3(radial.x, is_cap ? face.normal.y : sign_of_bit(number, 0u), radial.z));
}

// Points of the two rims in turn, as multiples of the core. The first CAP_CORNERS are every other
// one.
SHARED Vec3 cylinder_rim_point(uint32_t number) {
  Vec3 radial = cylinder_turned(v3(1, 0, 0), (number & (CAP_CORNERS - 2u)) + number / CAP_CORNERS);
  return v3(radial.x, sign_of_bit(number, 0u), radial.z);
}

// The rims come first. The side is that of a capsule, whose core touches only at right angles.
SHARED ShapeProbe cylinder_shape_probe(ShapeGeometry cylinder, uint32_t number) {
  if (number >= 2u * CAP_CORNERS) {
    ShapeProbe side = {v3(0.0f, -cylinder.core.y, 0.0f),
                       v3(0.0f, 2.0f * cylinder.core.y, 0.0f),
                       cylinder.core.x,
                       v3(0, 1, 0),
                       ANY_DIRECTION,
                       number - 2u * CAP_CORNERS,
                       CYLINDER_AXIS_PIECES};
    return side;
  }
  Vec3 rim = cylinder_rim_point(number);
  ShapeProbe probe = {v3_mul(rim, cylinder.core), v3_all(0.0f), 0.0f, v3_normalize(rim),
                      radians_of(47.0f),          0u,           1u};
  return probe;
}

// The fixed corners come first, and then the two caps as discs.
SHARED ShapeCorner cylinder_shape_corner(ShapeGeometry cylinder, uint32_t number) {
  bool is_disc = number >= CAP_CORNERS;
  Vec3 at = is_disc ? v3(0.0f, sign_of_bit(number, 0u), 0.0f) : cylinder_rim_point(number);
  Vec3 medial = v3_sub(cylinder.core, v3_all(min_float(cylinder.core.x, cylinder.core.y)));
  Rim rim = {v3(0, 1, 0), is_disc ? cylinder.core.x : 0.0f};
  ShapeCorner corner = {v3_mul(at, cylinder.core), v3_normalize(at),
                        radians_of(is_disc ? 90.0f : 55.0f), v3_mul(at, medial), rim};
  return corner;
}

// The corners, and more discs between the caps.
SHARED ShapeSample cylinder_shape_sample(ShapeGeometry cylinder, uint32_t number) {
  ShapeCorner corner = cylinder_shape_corner(cylinder, number);
  float height =
      2.0f * TO_FLOAT(number - CAP_CORNERS) / TO_FLOAT(CYLINDER_SAMPLED_DISCS - 1u) - 1.0f;
  bool is_disc = corner.rim.radius > 0.0f;
  ShapeSample found = {is_disc ? v3(0.0f, height * cylinder.core.y, 0.0f) : corner.point,
                       -CONTACT_SLOP * (is_disc ? 0.9f * fabsf(height) : 1.0f), 0.0f, corner.rim};
  return found;
}

#ifndef VULKAN

// The dimensions are the radius and the height.
SHARED void cylinder_shape_ranges(const double *dimensions, DimensionRange *ranges) {
  UNUSED_PARAMETER(dimensions);
  ranges[0] = (DimensionRange){SHAPE_MIN_SIZE / 2, SHAPE_MAX_SIZE / 2};
  ranges[1] = (DimensionRange){SHAPE_MIN_SIZE, SHAPE_MAX_SIZE};
}

#define cylinder_shape_extent capsule_shape_extent
#define cylinder_shape_dimensions capsule_shape_dimensions

SHARED bool cylinder_shape_fits(ShapeExtent e) { return e.x > 0 && e.z == e.x && e.y > 0; }

SHARED ShapeMass cylinder_shape_mass(ShapeExtent e) {
  double volume = 2 * GLM_PI * e.x * e.x * e.y;
  double across = volume * (e.x * e.x / 4 + e.y * e.y / 3);
  return (ShapeMass){volume, {across, volume * e.x * e.x / 2, across}};
}

#endif

#endif
