// The kernels that turn triangles into an SDF grid, moments and candidates for particles.
//
// They run apart from the ticks: on the device's second queue, or where it has none, on a second
// logical device. One thread, which need not be the simulation's, makes every call. Each returns
// when the device has finished. A failure means that the device is lost or out of memory.
#ifndef JOUNCE_GPU_VOXELIZER_H
#define JOUNCE_GPU_VOXELIZER_H

#include "gpu/gpu.h"
#include "shaders/physics/records/voxel_layout.h"

#define VOXELIZER_SLICE 32768
#define VOXELIZER_BLOCKS ((size_t)BLOCKS_ACROSS * BLOCKS_ACROSS * BLOCKS_ACROSS)

typedef struct Voxelizer Voxelizer;

// What one pass over the triangles computes.
typedef enum VoxelSweep {
  SWEEP_ALL,       // The first pass: line crossings and nearest points.
  SWEEP_CROSSINGS, // The crossings again, after faces have been flipped.
  SWEEP_SHELL,     // The moments of the surface, in place of those of the volume.
} VoxelSweep;

// Host memory. The results are valid after the call that names them.
typedef struct VoxelTables {
  VoxelTriangle *triangles; // VOXELIZER_SLICE of them
  const VoxelTotals *totals;
  const float *sdf;
  const ParticleCandidate *candidates; // VOXELIZER_BLOCKS of them
} VoxelTables;

// `gpu` must outlive it.
Voxelizer *voxelizer_create(const Gpu *gpu, Status *status);
void voxelizer_destroy(Voxelizer *voxelizer);
const VoxelTables *voxelizer_tables(const Voxelizer *voxelizer);

// A sweep is one call of voxelizer_begin, and one of voxelizer_add for each slice of triangles.
bool voxelizer_begin(Voxelizer *voxelizer, const VoxelGrid *grid, VoxelSweep sweep, Status *status);
// Gives the totals.
bool voxelizer_add(Voxelizer *voxelizer, uint32_t count, Status *status);
// Once after each sweep of crossings. Gives the totals' counts of lines.
bool voxelizer_sort(Voxelizer *voxelizer, Status *status);
// After the last sort. Gives the moments, the SDF and the candidates.
bool voxelizer_fill(Voxelizer *voxelizer, Status *status);

#endif
