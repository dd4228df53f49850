// The convex hull of some points, found with Qhull (Barber, Dobkin and Huhdanpaa). Faces that are
// in one plane are one polygon.
#ifndef JOUNCE_SERVER_COOKING_CONVEX_HULL_H
#define JOUNCE_SERVER_COOKING_CONVEX_HULL_H

#include "common/base/status.h"
#include "server/cooking/shape_measures.h"
#include "shaders/physics/records/convex_layout.h"

#define CONVEX_HULL_MIN_VERTICES 4U
#define CONVEX_HULL_MAX_FACES (2 * CONVEX_HULL_MAX_VERTICES - 4)
#define CONVEX_HULL_MAX_EDGES (3 * CONVEX_HULL_MAX_VERTICES - 6)
#define CONVEX_HULL_MAX_POINTS (1U << 20U)

// No vertex is above its plane.
typedef struct HullFace {
  Point normal;
  double offset;
  double area;
  uint32_t first_corner;
  uint32_t corner_count; // They go round the normal anticlockwise.
} HullFace;

typedef struct ConvexHull {
  ShapeMeasures measures;
  double error; // The farthest that a point is outside, or 0 if the hull is not simplified.
  Point
      vertices[CONVEX_HULL_MAX_VERTICES]; // These and the planes are from the middle of the bounds.
  HullFace faces[CONVEX_HULL_MAX_FACES];  // The largest come first.
  uint8_t corners[2 * CONVEX_HULL_MAX_EDGES];
  uint32_t vertex_count;
  uint32_t face_count;
  uint32_t corner_count;
} ConvexHull;

// A hull with over `max_vertices` keeps only those that stand out farthest. Refuses, as the field
// "points", points that are too few or too many, not finite, too far out, or flat.
bool convex_hull_find(const Point *points, size_t count, uint32_t max_vertices, ConvexHull *hull,
                      Status *status);

// A corner of a face. `number` may be past the count, and then goes on round.
static inline uint32_t convex_hull_corner(const ConvexHull *hull, const HullFace *face,
                                          uint32_t number) {
  return hull->corners[face->first_corner + number % face->corner_count];
}

// Writes each vertex's x, y and z in the points' own axes.
void convex_hull_write_vertices(const ConvexHull *hull, double *coordinates);

#endif
