// Finds internal edges: how much of an edge lies in faces that share no vertices with it, as at a
// T-junction or where one piece of a level stands on another. Contacts with such edges would be
// ghost collisions.
#ifndef JOUNCE_GEOMETRY_BURIAL_H
#define JOUNCE_GEOMETRY_BURIAL_H

#include "geometry/weld.h"
#include "shaders/level/layout.h"

// Radians. An edge that bends by less is flat.
#define RIDGE_LEAST_BEND 0.002
// A face whose height is at most this many times the rounding error of its corners is a sliver, and
// has no reliable direction.
#define SLIVER_NOISES 4

// An edge, and the gap around it: the range of angles that no face occupies.
typedef struct Edge {
  uint32_t ends[2];
  Point start;
  Point axis; // along the edge. The axis and the next two directions are orthonormal.
  Point way; // at an angle of zero, which is inside the gap
  Point side; // at an angle of pi / 2
  double length;
  double noise; // how far rounding may have moved its ends
  double from; // of the gap, in radians
  double to;
  double slack; // how far rounding may have widened the gap
} Edge;

typedef struct Burial {
  const Weld *weld;
  const LevelNode *nodes;
  // Search steps left, for all edges together. Once they run out, edges keep their gaps.
  int64_t effort;
  Bytes wings;    // scratch
  Bytes changes; // doubles: the fractions of the last edge's length at which its gap changes
} Burial;

// Narrows the edge's gap to the angles that are free on some stretch of the edge. Returns whether
// any stretch sticks out.
bool burial_narrow(Burial *search, Edge *edge);

#endif
