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

// What makes a point stand for a cylinder's rim. With a radius, the point is the middle of a disc,
// which touches a plane wherever the plane is nearest. With only an axis, the point is fixed on the
// rim, and counts only while the cylinder stands on that cap, or strikes so hard that it may
// fall on it within the tick. Other points have neither.
STRUCT(Rim) {
  Vec3 axis;
  float radius;
};

// The sine of the tilt under which a disc lies flat, and so has no lowest point.
#define RIM_FLAT_SINE 0.01f
// The cosine of the tilt within which a cylinder may come down on its cap.
#define RIM_STANDING_COSINE 0.866f
#define RIM_IMPACT_TRAVEL 0.05f // m

SHARED Rim rim_none(void) {
  Rim none = {v3_all(0.0f), 0.0f};
  return none;
}

// From the point to where it touches a plane that faces it with `normal`.
SHARED Vec3 rim_offset(Rim rim, Vec3 normal) {
  Vec3 across = v3_reject(normal, rim.axis);
  return v3_scale(across, -rim.radius / max_float(v3_length(across), RIM_FLAT_SINE));
}

// `travel` is that of the cylinder's middle.
SHARED bool rim_meets_plane(Rim rim, Vec3 normal, Vec3 travel) {
  return rim.radius > 0.0f || v3_dot(normal, travel) < -RIM_IMPACT_TRAVEL ||
         v3_dot(rim.axis, rim.axis) == 0.0f ||
         fabsf(v3_dot(rim.axis, normal)) > RIM_STANDING_COSINE;
}

// A flat polygon of the core, or with a count under 3 a segment or a point.
STRUCT(ShapeFace) {
  uint32_t count;
  uint32_t first; // This and `side` are the shape's own, to find the corners by.
  Vec3 normal;
  Vec3 side;
};

// A point of the core that is tested against the triangles of a level or the terrain.
STRUCT(ShapeCorner) {
  Vec3 point;
  Vec3 normal;
  float cone; // as in ShapeProbe
  Vec3 inner; // The point of the shape's medial axis that is under the corner.
  Rim rim;
};

// A point of the core at which solid fields are sampled.
STRUCT(ShapeSample) {
  Vec3 point;
  float bias; // m. It is added to the clearance, so that on a flat surface a corner wins.
  float radius;
  Rim rim;
};

STRUCT(ShapeCounts) {
  uint32_t probes;
  uint32_t corners;
  uint32_t samples;
};

// The most samples that a round shape may have, any other analytic one, and a cooked one.
#define ROUND_MAX_SAMPLES 4u
#define CONVEX_MAX_SAMPLES 32u
#define COOKED_MAX_SAMPLES 128u

#ifdef VULKAN
#define SHAPE_WORD(shape, word) shape_pool[word]
#define shape_quad(shape, quad) shape_quads[quad]
#else
#define SHAPE_WORD(shape, word) (shape).pool[word]
SHARED ShapeQuad shape_quad(ShapeGeometry shape, uint32_t quad) {
  ShapeQuad found;
  memcpy(&found, shape.pool + (size_t)SHAPE_QUAD_WORDS * quad, sizeof found);
  return found;
}
#endif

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
