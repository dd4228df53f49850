// A voxelized mesh's signed distance field (SDF) on the host. Lengths are in voxels, from the first
// voxel.
#ifndef JOUNCE_SERVER_COOKING_SDF_GRID_H
#define JOUNCE_SERVER_COOKING_SDF_GRID_H

#include "shaders/physics/records/layout.h"

// A gradient shorter than this marks the medial axis of a part, where the normal is ambiguous.
#define MEDIAL_GRADIENT 0.3f

typedef struct SdfGrid {
  Int3 size;
  const float *distances; // x varies fastest
} SdfGrid;

Vec3 sdf_grid_center(SdfGrid grid);

// Negative inside. Past the border, gives the distance at the border.
float sdf_grid_sample(SdfGrid grid, Vec3 point);

// The gradient, averaged over a voxel and a half.
Vec3 sdf_grid_gradient(SdfGrid grid, Vec3 point);

#endif
