// A voxelized mesh's signed distances on the host. Lengths are in voxels, from the first voxel.
#ifndef JOUNCE_GEOMETRY_DISTANCE_GRID_H
#define JOUNCE_GEOMETRY_DISTANCE_GRID_H

#include "shaders/layout.h"

// A slope under this is the middle of a part, which faces both ways.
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
