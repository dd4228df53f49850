// The points at which edges are split because they stick out for only part of their length. A ridge
// belongs to a whole edge, so without a split a road that meets the side of a square would cross a
// ridge.
#ifndef JOUNCE_COMMON_GEOMETRY_EDGE_SPLITS_H
#define JOUNCE_COMMON_GEOMETRY_EDGE_SPLITS_H

#include "common/base/array.h"
#include "common/base/hash_map.h"
#include "common/geometry/weld.h"

// A zeroed one has no splits.
typedef struct EdgeSplits {
  uint32_t added_faces;   // how many faces the splits add
  HashMap split_vertices; // by an edge's two ends: the new vertex that divides it
  ARRAY(Vec3) positions;  // of the new vertices
} EdgeSplits;

// Splits an edge that `faces` faces share, at rising fractions of its length. Does nothing once the
// splits have about doubled the mesh.
void edge_splits_add(EdgeSplits *splits, const WeldedMesh *weld, const uint32_t *ends,
                     uint32_t faces, const double *fractions, uint32_t count);

// Splits the faces. One piece of each keeps the face's index, and the others are appended. Returns
// a flag for each vertex, set if a piece uses it. The caller frees the flags.
bool *edge_splits_apply(const EdgeSplits *splits, WeldedMesh *weld);

void edge_splits_free(EdgeSplits *splits);

#endif
