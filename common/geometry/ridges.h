// Finds a level's ridges: the convex edges and vertices, which stick out.
// shaders/physics/records/level_layout.h has their encoding.
#ifndef JOUNCE_COMMON_GEOMETRY_RIDGES_H
#define JOUNCE_COMMON_GEOMETRY_RIDGES_H

#include "common/geometry/cook_progress.h"
#include "common/geometry/edge_splits.h"
#include "shaders/physics/records/level_layout.h"

typedef struct RidgeSearch {
  const WeldedMesh *weld;
  const LevelNode *nodes;
  double max_magnitude;     // the size of the coordinates when they were first rounded to floats
  LevelTriangle *triangles; // one for each face; the ridges to be found must start as 0
  const bool
      *vertex_filter; // by vertex: search only these and the edges between them; NULL for all
  EdgeSplits *splits; // gets the splits that edges need; may be NULL
} RidgeSearch;

// Returns false if it is cancelled.
bool ridges_find(RidgeSearch search, CookProgress *progress);

// The word of a normal cone, which is widened by what its direction loses. `cone` is the half
// angle.
uint32_t ridge_pack(Point direction, double cone);

#endif
