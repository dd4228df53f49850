// The voxelizer's buffers. buffers.h explains the columns, and gpu/voxelizer.c sets the capacities.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_VOXEL_BUFFERS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_VOXEL_BUFFERS_H

// clang-format off
#define EACH_VOXEL_BUFFER(X) \
  X(VOXEL_TRIANGLES, VoxelTriangle, triangles[], EACH(TRIANGLES), \
    SCRATCH, MIRRORED, NONE, READ_ONLY) \
  X(VOXEL_LINES, uint32_t, lines[], RUNS(LINES, LINE_WORDS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(VOXEL_NEAREST, uint64_t, nearest[], EACH(VOXELS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(VOXEL_INSIDE, uint32_t, inside[], EACH(VOXELS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  /* The source and the target of a jump of the flood. */ \
  X(VOXEL_SEEDS, uint32_t, seeds[], RUNS(VOXELS, 2), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(VOXEL_BLOCKS, uint64_t, blocks[], EACH(BLOCKS), \
    SCRATCH, DEVICE, NONE, WRITABLE) \
  X(VOXEL_TOTALS, VoxelTotals, totals, FIXED(1), \
    SCRATCH, MIRRORED, NONE, WRITABLE) \
  X(VOXEL_DISTANCES, float, distances[], EACH(VOXELS), \
    SCRATCH, MIRRORED, NONE, WRITABLE) \
  X(VOXEL_CANDIDATES, ParticleCandidate, candidates[], EACH(BLOCKS), \
    SCRATCH, MIRRORED, NONE, WRITABLE)
// clang-format on

#endif
