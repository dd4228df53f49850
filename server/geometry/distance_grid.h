// A voxelized mesh's signed distance field (SDF) on the host. Lengths are in voxels, from the first
// voxel.
#ifndef JOUNCE_GEOMETRY_DISTANCE_GRID_H
#define JOUNCE_GEOMETRY_DISTANCE_GRID_H

#include "shaders/layout.h"

// A gradient shorter than this marks the medial axis of a part, where the normal is ambiguous.
#define MEDIAL_SLOPE 0.3f

typedef struct DistanceGrid {
  Int3 size;
  const float *distances; // x varies fastest
} DistanceGrid;

Vec3 distance_grid_middle(DistanceGrid grid);

// Negative inside. Past the border, gives the distance at the border.
float distance_grid_read(DistanceGrid grid, Vec3 point);

// The gradient, averaged over a voxel and a half.
Vec3 distance_grid_slope(DistanceGrid grid, Vec3 point);

#endif
