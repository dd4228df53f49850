// The points at which edges are split because they stick out for only part of their length. A ridge
// belongs to a whole edge, so without a split a road that meets the side of a square would cross a
// ridge.
#ifndef JOUNCE_GEOMETRY_CUTS_H
#define JOUNCE_GEOMETRY_CUTS_H

#include "base/table.h"
#include "geometry/weld.h"

// A zeroed one has no splits.
typedef struct Cuts {
  uint32_t faces; // how many faces the splits add
  Table middles; // by an edge's two ends: the new vertex that divides it
  Bytes places; // a Vec3 for each new vertex
} Cuts;

// Splits an edge that `faces` faces share, at rising fractions of its length. Does nothing once the
// splits have about doubled the mesh.
void cuts_add(Cuts *splits, const Weld *weld, const uint32_t *ends, uint32_t faces,
              const double *fractions, uint32_t count);

// Splits the faces. One piece of each keeps the face's index, and the others are appended. Returns
// a flag for each vertex, set if a piece uses it. The caller frees the flags.
bool *cuts_apply(const Cuts *splits, Weld *weld);

void cuts_free(Cuts *splits);

#endif
