// Builds a level's bounding volume hierarchy (BVH), by Ingo Wald's binned surface area heuristic.
#ifndef JOUNCE_COMMON_GEOMETRY_BVH_H
#define JOUNCE_COMMON_GEOMETRY_BVH_H

#include "common/geometry/cook_progress.h"
#include "common/geometry/weld.h"
#include "shaders/physics/records/level_layout.h"

#define BVH_MAX_DEPTH 64
// A bake's progress once the BVH is built.
#define BVH_END_PERCENT 30

// Appends the nodes to `nodes`, which must be empty, and reorders the faces to match the leaves.
// There must be at least one face. Returns each face's former index, for the caller to free, or
// NULL if cancelled.
uint32_t *bvh_build(WeldedMesh *weld, Bytes *nodes, CookProgress *progress);

#endif
