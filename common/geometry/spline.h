// Subdivides a spline into the short pieces of shaders/physics/records/fields.h.
//
// Between two points the spline is a cubic. At each point it is tangent to the circle through that
// point and its neighbours, so straights stay straight and circles round. A point moves only the
// curve near it, so branches that share points share the curve between them.
#ifndef JOUNCE_COMMON_GEOMETRY_SPLINE_H
#define JOUNCE_COMMON_GEOMETRY_SPLINE_H

#include "common/base/memory.h"
#include "common/base/status.h"
#include "common/geometry/point.h"
#include "shaders/physics/records/fields.h"

#define SPLINE_MAX_PIECES (1U << 18U) // of all of a track's branches

typedef struct Spline {
  Point *points;
  double *banks; // may be NULL
  uint32_t count;
  bool closed;
  bool is_tube;
  double size; // the radius, or half the width
  Point up;
} Spline;

// Appends pieces of at most `longest` metres, measured from `origin`. A failure names the point at
// fault.
bool spline_subdivide(const Spline *spline, uint32_t branch, Point origin, double longest,
                      Bytes *pieces, Status *status);

#endif
