// Builds the bounding volume hierarchy (BVH) of a level or a compound, by Ingo Wald's binned
// surface area heuristic.
#ifndef JOUNCE_COMMON_GEOMETRY_BVH_H
#define JOUNCE_COMMON_GEOMETRY_BVH_H

#include "common/base/memory.h"
#include "common/geometry/cook_progress.h"
#include "shaders/physics/records/level_layout.h"

#define BVH_MAX_DEPTH 64
// A bake's progress once the BVH is built.
#define BVH_END_PERCENT 30

typedef void BvhItemBounds(const void *items, uint32_t index, Vec3 *low, Vec3 *high);

// Appends the nodes to `nodes`, which must be empty. There must be at least one item. Returns the
// items' indices in the order of the leaves, for the caller to free, or NULL if cancelled.
uint32_t *bvh_build(BvhItemBounds *bounds_of, const void *items, uint32_t count, Bytes *nodes,
                    CookProgress *progress);

#endif
