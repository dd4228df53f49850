// Builds a level's bounding volume hierarchy (BVH), by Ingo Wald's binned surface area heuristic.
#ifndef JOUNCE_GEOMETRY_TREE_H
#define JOUNCE_GEOMETRY_TREE_H

#include "geometry/watch.h"
#include "geometry/weld.h"
#include "shaders/level/layout.h"

#define TREE_MAX_DEPTH 64
// A bake's progress once the BVH is built.
#define TREE_END_PERCENT 30

// Appends the nodes to `nodes`, which must be empty, and reorders the faces to match the leaves.
// There must be at least one face. Returns each face's former index, for the caller to free, or
// NULL if cancelled.
uint32_t *tree_build(Weld *weld, Bytes *nodes, Watch *progress);

#endif
