// Finds internal edges: how much of an edge lies in faces that share no vertices with it, as at a
// T-junction or where one piece of a level stands on another. Contacts with such edges would be
// ghost collisions.
#ifndef JOUNCE_COMMON_GEOMETRY_INTERNAL_EDGES_H
#define JOUNCE_COMMON_GEOMETRY_INTERNAL_EDGES_H

#include "common/base/array.h"
#include "common/geometry/weld.h"
#include "shaders/physics/records/level_layout.h"

// Radians. An edge that bends by less is flat.
#define RIDGE_MIN_BEND 0.002
// A face whose height is at most this many times the rounding error of its corners is a sliver, and
// has no reliable direction.
#define SLIVER_ERROR_FACTOR 4

// An edge, and the gap around it: the range of angles that no face occupies.
typedef struct EdgeGap {
  uint32_t ends[2];
  Point start;
  Point axis;              // along the edge. The axis and the next two directions are orthonormal.
  Point zero_direction;    // at an angle of zero, which is inside the gap
  Point quarter_direction; // at an angle of pi / 2
  double length;
  double rounding_error; // how far rounding may have moved its ends
  double start_angle;    // of the gap, in radians
  double end_angle;
  double angle_error; // how far rounding may have widened the gap
} EdgeGap;

// A face that extends from the stretch of the edge between `start` and `end`, at some angle around
// the edge.
typedef struct TouchingFace {
  double start;
  double end;
  double angle;
  double slack;
} TouchingFace;

typedef struct InternalEdgeSearch {
  const WeldedMesh *weld;
  const LevelNode *nodes;
  // Search steps left, for all edges together. Once they run out, edges keep their gaps.
  int64_t steps_left;
  ARRAY(TouchingFace) touching_faces; // scratch
  ARRAY(double) changes; // the fractions of the last edge's length at which its gap changes
} InternalEdgeSearch;

// Narrows the edge's gap to the angles that are free on some stretch of the edge. Returns whether
// any stretch sticks out.
bool internal_edges_narrow_gap(InternalEdgeSearch *search, EdgeGap *edge);

#endif
