// The records that the host and the voxelizer's kernels share. Lengths are in voxels, and voxel
// (i, j, k) is centred on the point (i, j, k).
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_VOXEL_LAYOUT_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_VOXEL_LAYOUT_H

#include "shaders/physics/records/layout.h"

#define VOXEL_MAX_RESOLUTION 128
// Voxels of room on each side of the mesh.
#define VOXEL_PADDING 2
#define VOXEL_MAX_SIDE 132
#define VOXEL_GROUP 64

// Lines through the mesh come in four families. One along each axis, through the voxels' centres,
// tells inside from outside. A finer one over the mesh's bounds integrates the mass properties.
#define FAMILY_COUNT 4
#define FAMILY_MASS 3
#define MASS_LINES_ACROSS 256
#define MASS_LINES_PER_INVOCATION 16 // for an invocation
// A line is a header, then the depths at which the line crosses the mesh.
#define LINE_WORDS 64
#define SHELL_TRIANGLES_PER_INVOCATION 32

// At most one candidate for a particle comes from each block of voxels.
#define BLOCKS_ACROSS 36

// The moments of 1, x, y, z, xx, yy, zz, xy, yz and zx, with the mesh's bounds taken as a unit cube
// about 0.
#define MOMENT_COUNT 10
#define MOMENT_ONE 1099511627776.0f // 2^40

#define RANK_FACE 0u
#define RANK_EDGE 1u
#define RANK_CORNER 2u

STRUCT(VoxelTriangle) { Vec3 corners[3]; };

STRUCT(VoxelGrid) {
  Int3 size;
  Vec3 low; // the mesh's bounds
  Vec3 span;
  uint32_t mass_axis;
  float area;
  int32_t block_side;
};

STRUCT(VoxelParameters) {
  VoxelGrid grid;
  uint32_t count;  // of triangles
  int32_t jump;    // of the flood
  uint32_t source; // where the latest seeds start; the flood writes to `target`
  uint32_t target;
};

STRUCT(VoxelTotals) {
  uint64_t moments[MOMENT_COUNT]; // signed, in units of 1 / MOMENT_ONE
  uint32_t unbalanced_lines;      // lines that enter and leave the mesh unequally often
  uint32_t holes;                 // lines and voxels that show a hole in the mesh
};

// A point of the outer surface. Blocks that have none get a rank past RANK_CORNER.
STRUCT(ParticleCandidate) {
  Vec3 point;
  uint32_t rank;
};

#endif
