// What the operations of shapes take and return, and the parts that several shapes share. Points
// are in the body's axes, in metres from the middle of its hull.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_GEOMETRY_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_GEOMETRY_H

#include "shaders/physics/records/body_properties.h"
#include "shaders/physics/records/constants.h"

STRUCT(ShapeGeometry) {
#ifndef VULKAN
  const uint32_t *pool; // The shape pool. The caller sets it for a cooked shape.
#endif
  uint32_t type;
  Vec3 core; // Half the hull's size, less the radius.
  float radius;
  SdfRef grid;
};

STRUCT(DistanceSample) {
  float distance;
  Vec3 normal; // out of the body
};

// The cone of a probe that may face any way.
#define ANY_DIRECTION 4.0f

// A point or a segment that is marched through another body's signed distance.
STRUCT(ShapeProbe) {
  Vec3 point;
  Vec3 span; // zero for a point
  float radius;
  Vec3 normal;
  float cone; // rad. The surface here faces only directions within this angle of `normal`.
  // A segment is given whole. The probe is one of the equal pieces of the part that is in reach.
  uint32_t piece;
  uint32_t pieces;
};

// A point of the core that is tested against the triangles of a level or the terrain.
STRUCT(ShapeCorner) {
  Vec3 point;
  Vec3 normal;
  float cone; // as in ShapeProbe
  Vec3 inner; // The point of the shape's medial axis that is under the corner.
};

// A point of the core at which solid fields are sampled.
STRUCT(ShapeSample) {
  Vec3 point;
  float bias; // m. It is added to the clearance, so that on a flat surface a corner wins.
};

STRUCT(ShapeCounts) {
  uint32_t probes;
  uint32_t corners;
  uint32_t samples;
};

// The most samples that a round shape may have, and that any other convex one may.
#define ROUND_MAX_SAMPLES 4u
#define CONVEX_MAX_SAMPLES 32u

SHARED ShapeGeometry shape_geometry(uint32_t type, Vec3 extent, float radius, SdfRef grid) {
  ShapeGeometry shape;
#ifndef VULKAN
  shape.pool = NULL;
#endif
  shape.type = type;
  shape.core = v3_sub(extent, v3_all(radius));
  shape.radius = radius;
  shape.grid = grid;
  return shape;
}

SHARED DistanceSample rounded_box_distance(Vec3 core, float radius, Vec3 point) {
  Vec3 beyond = v3_sub(v3_abs(point), core);
  Vec3 outside = v3_max(beyond, v3_all(0.0f));
  float most = v3_max_component(beyond);
  Vec3 face = beyond.y == most ? v3(0, 1, 0) : (beyond.x == most ? v3(1, 0, 0) : v3(0, 0, 1));
  Vec3 normal = v3_mul(most > 1e-9f ? v3_unit(outside) : face, v3_signs(point));
  DistanceSample reading = {v3_length(outside) + min_float(most, 0.0f) - radius, normal};
  return reading;
}

SHARED Vec3 rounded_box_support(Vec3 core, float radius, Vec3 direction) {
  return v3_add_scaled(v3_mul(core, v3_signs(direction)), direction, radius);
}

// 1 if that bit of `number` is set, or else -1.
SHARED float sign_of_bit(uint32_t number, uint32_t bit) {
  return 2.0f * TO_FLOAT(number >> bit & 1u) - 1.0f;
}

#ifndef VULKAN

// In metres. The limits apply to each side of an analytic shape, and to the longest side of a mesh.
#define SHAPE_MIN_SIZE 0.001
#define SHAPE_MAX_SIZE 40000.0

// A shape's dimensions are the numbers in its message, in the schema's order.
#define SHAPE_MAX_DIMENSIONS 4

typedef struct DimensionRange {
  double low;
  double high;
} DimensionRange;

// Half the size of a shape's bounding box, whose middle is the shape's origin.
typedef struct ShapeExtent {
  double x;
  double y;
  double z;
} ShapeExtent;

typedef struct ShapeMass {
  double volume;
  double moments[3]; // About the shape's own axes, at a density of 1.
} ShapeMass;

#endif

#endif
