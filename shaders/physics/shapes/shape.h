// The operations on shapes, dispatched by the table in shape_table.h. The type `name` has one file,
// which defines name_shape_OPERATION for these operations:
//
// - If its distance is its OWN: distance. That of a convex shape must never be too large, must be
//   exact on the surface, and must take ShapeGeometry.radius off.
// - If it is ANALYTIC or a POLYTOPE, which are the convex shapes: counts, support, face,
//   face_corner, probe, corner and sample.
// - If it is ANALYTIC, which means given by a few numbers, for the host alone: ranges, extent,
//   dimensions, fits and mass, which ShapeClass in server/sim/assets/shape_class.h describes.
// - If it is COOKED or a POLYTOPE: padding and cost. The particles, triangles or children of a
//   COOKED shape are shared out over a workgroup, so kernels reach those by its traits.
//
// Every shape is bounded by its hull. A cast at a convex shape marches through its distance.
//
// `types` is the set of types that the caller can meet. It must be a constant, and the code of
// other types is then left out of the kernel.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_SHAPE_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_SHAPE_H

#include "shaders/physics/shapes/box.h"
#include "shaders/physics/shapes/capsule.h"
#include "shaders/physics/shapes/compound.h"
#include "shaders/physics/shapes/convex_hull.h"
#include "shaders/physics/shapes/cylinder.h"
#include "shaders/physics/shapes/level.h"
#include "shaders/physics/shapes/mesh.h"
#include "shaders/physics/shapes/sphere.h"

// These keep or drop their code, by a column of the table.
#define SHAPE_IF_OWN(code) code
#define SHAPE_IF_HULL(code)
#define SHAPE_CONVEX_IF_ANALYTIC(code) code
#define SHAPE_CONVEX_IF_POLYTOPE(code) code
#define SHAPE_CONVEX_IF_COOKED(code)
#define SHAPE_COOKED_IF_ANALYTIC(code)
#define SHAPE_COOKED_IF_POLYTOPE(code) code
#define SHAPE_COOKED_IF_COOKED(code) code

// Whether `type` is `candidate`. It takes no comparison if `types` has only that type, or lacks it.
SHARED bool shape_selects(uint32_t type, uint32_t candidate, uint32_t types) {
  return types == SHAPE_SET(candidate) ||
         ((types & SHAPE_SET(candidate)) != 0u && type == candidate);
}

#define SHAPE_CALL_DISTANCE(TYPE, name, number, FAMILY, DISTANCE, traits)                          \
  SHAPE_IF_##DISTANCE(if (shape_selects(shape.type, number, types)) {                              \
    result = name##_shape_distance(shape, point);                                                  \
  })

// The signed distance of a point from the surface.
SHARED DistanceSample shape_local_distance(ShapeGeometry shape, Vec3 point, uint32_t types) {
  DistanceSample result = rounded_box_distance(shape.core, shape.radius, point);
  SHAPE_TABLE(SHAPE_CALL_DISTANCE)
  return result;
}

#define SHAPE_CALL_SUPPORT(TYPE, name, number, FAMILY, DISTANCE, traits)                           \
  SHAPE_CONVEX_IF_##FAMILY(if (shape_selects(shape.type, number, types)) {                         \
    result = name##_shape_support(shape, direction);                                               \
  })

// The farthest point of a convex shape in a direction, which must be a unit vector unless the
// radius is 0.
SHARED Vec3 shape_support(ShapeGeometry shape, Vec3 direction, uint32_t types) {
  Vec3 result = v3_all(0.0f);
  SHAPE_TABLE(SHAPE_CALL_SUPPORT)
  return result;
}

// A point that is well inside a convex shape.
SHARED Vec3 shape_interior(ShapeGeometry shape, uint32_t types) {
  return shape_selects(shape.type, SHAPE_CONVEX_HULL, types) ? convex_hull_centroid(shape)
                                                             : v3_all(0.0f);
}

#define SHAPE_CALL_FACE(TYPE, name, number, FAMILY, DISTANCE, traits)                              \
  SHAPE_CONVEX_IF_##FAMILY(if (shape_selects(shape.type, number, types)) {                         \
    result = name##_shape_face(shape, direction);                                                  \
  })

// The face, edge or point of a convex shape's core that best faces in a direction, which is a unit
// vector. It holds the core's support point.
SHARED ShapeFace shape_face(ShapeGeometry shape, Vec3 direction, uint32_t types) {
  ShapeFace result = {1u, 0u, direction, direction};
  SHAPE_TABLE(SHAPE_CALL_FACE)
  return result;
}

#define SHAPE_CALL_FACE_CORNER(TYPE, name, number, FAMILY, DISTANCE, traits)                       \
  SHAPE_CONVEX_IF_##FAMILY(if (shape_selects(shape.type, number, types)) {                         \
    result = name##_shape_face_corner(shape, face, index);                                         \
  })

// The corners go round the face's normal anticlockwise.
SHARED Vec3 shape_face_corner(ShapeGeometry shape, ShapeFace face, uint32_t index, uint32_t types) {
  Vec3 result = v3_all(0.0f);
  SHAPE_TABLE(SHAPE_CALL_FACE_CORNER)
  return result;
}

#define SHAPE_CALL_COUNTS(TYPE, name, number, FAMILY, DISTANCE, traits)                            \
  SHAPE_CONVEX_IF_##FAMILY(                                                                        \
      if (shape_selects(shape.type, number, types)) { result = name##_shape_counts(shape); })

// The numbers of probes, corners and samples. A shape that is not convex has none.
SHARED ShapeCounts shape_counts(ShapeGeometry shape, uint32_t types) {
  ShapeCounts result = {0u, 0u, 0u};
  SHAPE_TABLE(SHAPE_CALL_COUNTS)
  return result;
}

#define SHAPE_CALL_PROBE(TYPE, name, number, FAMILY, DISTANCE, traits)                             \
  SHAPE_CONVEX_IF_##FAMILY(if (shape_selects(shape.type, number, types)) {                         \
    result = name##_shape_probe(shape, index);                                                     \
  })

// The probes cover the corners and edges. Faces need none, as the other body's probes find them.
SHARED ShapeProbe shape_probe(ShapeGeometry shape, uint32_t index, uint32_t types) {
  ShapeProbe result = {v3_all(0.0f), v3_all(0.0f), 0.0f, v3_all(0.0f), 0.0f, 0u, 1u};
  SHAPE_TABLE(SHAPE_CALL_PROBE)
  return result;
}

#define SHAPE_CALL_CORNER(TYPE, name, number, FAMILY, DISTANCE, traits)                            \
  SHAPE_CONVEX_IF_##FAMILY(if (shape_selects(shape.type, number, types)) {                         \
    result = name##_shape_corner(shape, index);                                                    \
  })

// A shape that lies on a plane must rest on its corners.
SHARED ShapeCorner shape_corner(ShapeGeometry shape, uint32_t index, uint32_t types) {
  ShapeCorner result = {v3_all(0.0f), v3_all(0.0f), 0.0f, v3_all(0.0f), rim_none()};
  SHAPE_TABLE(SHAPE_CALL_CORNER)
  return result;
}

#define SHAPE_CALL_SAMPLE(TYPE, name, number, FAMILY, DISTANCE, traits)                            \
  SHAPE_CONVEX_IF_##FAMILY(if (shape_selects(shape.type, number, types)) {                         \
    result = name##_shape_sample(shape, index);                                                    \
  })

// Unless the shape is round, each octant keeps only the deepest of its samples.
SHARED ShapeSample shape_sample(ShapeGeometry shape, uint32_t index, uint32_t types) {
  ShapeSample result = {v3_all(0.0f), 0.0f, 0.0f, rim_none()};
  SHAPE_TABLE(SHAPE_CALL_SAMPLE)
  return result;
}

#define SHAPE_CALL_PADDING(TYPE, name, number, FAMILY, DISTANCE, traits)                           \
  SHAPE_COOKED_IF_##FAMILY(if (type == (number)) { result = name##_shape_padding(grid); })

// How far past its hull a shape may touch, in metres.
SHARED float shape_padding(uint32_t type, SdfRef grid) {
  float result = 0.0f;
  SHAPE_TABLE(SHAPE_CALL_PADDING)
  return result;
}

#define SHAPE_CALL_COST(TYPE, name, number, FAMILY, DISTANCE, traits)                              \
  SHAPE_COOKED_IF_##FAMILY(if (type == (number)) { result = name##_shape_cost(grid); })

// What the shape adds to the cost of a pair, in pairs of boxes.
SHARED uint32_t shape_cost(uint32_t type, SdfRef grid) {
  uint32_t result = 0u;
  SHAPE_TABLE(SHAPE_CALL_COST)
  return result;
}

#endif
