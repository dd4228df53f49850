// The level as a shape. Its triangles and their BVH are in physics/levels, since every routine that
// meets them is a level's own. shape.h describes the operations.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_LEVEL_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_LEVEL_H

#include "shaders/physics/records/counters.h"
#include "shaders/physics/shapes/geometry.h"

// m. A flat level has no thickness, and a large one's bounds are rounded.
#define LEVEL_PADDING 0.02f

SHARED float level_shape_padding(SdfRef grid) {
  UNUSED_PARAMETER(grid);
  return LEVEL_PADDING;
}

// A workgroup shares out the triangles.
SHARED uint32_t level_shape_cost(SdfRef grid) {
  UNUSED_PARAMETER(grid);
  return ITEM_GROUP;
}

#endif
