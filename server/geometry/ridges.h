// Finds a level's ridges: the convex edges and vertices, which stick out. shaders/level/layout.h
// has their encoding.
#ifndef JOUNCE_GEOMETRY_RIDGES_H
#define JOUNCE_GEOMETRY_RIDGES_H

#include "geometry/cuts.h"
#include "geometry/watch.h"
#include "shaders/level/layout.h"

typedef struct RidgeSearch {
  const Weld *weld;
  const LevelNode *nodes;
  double remoteness; // the size of the coordinates when they were first rounded to floats
  LevelTriangle *triangles; // one for each face; the ridges to be found must start as 0
  const bool *only; // by vertex: search only these and the edges between them; NULL for all
  Cuts *cuts; // gets the splits that edges need; may be NULL
} RidgeSearch;

// Returns false if it is cancelled.
bool ridges_find(RidgeSearch search, Watch *progress);

#endif
