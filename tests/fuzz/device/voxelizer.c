// Stands in for the voxelizer. It checks that the grid and the triangles fit the kernels' buffers,
// and then takes every mesh for the box around it.
#include "gpu/voxelizer.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "tests/fuzz/require.h"

enum { MOST_CANDIDATES = 48 };

struct Voxelizer {
  VoxelTables tables;
  VoxelTotals totals;
  VoxelGrid grid;
  uint32_t corners;
};

static VoxelTriangle triangles[VOXELIZER_SLICE];
static float distances[VOXEL_MAX_SIDE * VOXEL_MAX_SIDE * VOXEL_MAX_SIDE];
static ParticleCandidate candidates[VOXELIZER_BLOCKS];

Voxelizer *voxelizer_create(const Gpu *gpu, Status *status) {
  (void)gpu;
  (void)status;
  Voxelizer *voxelizer = memory_zeroed(1, sizeof *voxelizer);
  voxelizer->tables = (VoxelTables){triangles, &voxelizer->totals, distances, candidates};
  memset(candidates, 0xff, sizeof candidates);
  return voxelizer;
}

void voxelizer_destroy(Voxelizer *voxelizer) { free(voxelizer); }

const VoxelTables *voxelizer_tables(const Voxelizer *voxelizer) { return &voxelizer->tables; }

static bool fits(int32_t side) { return side > 2 * VOXEL_PADDING && side <= VOXEL_MAX_SIDE; }

bool voxelizer_begin(Voxelizer *voxelizer, const VoxelGrid *grid, VoxelSweep sweep,
                     Status *status) {
  (void)sweep;
  (void)status;
  require(fits(grid->size.x) && fits(grid->size.y) && fits(grid->size.z));
  require(grid->mass_axis < 3 && isfinite(grid->area));
  const uint64_t one = (uint64_t)MOMENT_ONE;
  voxelizer->grid = *grid;
  voxelizer->corners = 0;
  voxelizer->totals = (VoxelTotals){.moments = {one, 0, 0, 0, one / 12, one / 12, one / 12}};
  memset(candidates, 0xff, MOST_CANDIDATES * sizeof *candidates);
  return true;
}

bool voxelizer_add(Voxelizer *voxelizer, uint32_t count, Status *status) {
  (void)status;
  require(count <= VOXELIZER_SLICE);
  Int3 size = voxelizer->grid.size;
  for (uint32_t i = 0; i < 3 * count; i++) {
    Vec3 at = triangles[i / 3].corners[i % 3];
    require(at.x >= 0 && at.x < size.x && at.y >= 0 && at.y < size.y && at.z >= 0 && at.z < size.z);
    candidates[voxelizer->corners++ % MOST_CANDIDATES] =
        (ParticleCandidate){at, i % (RANK_CORNER + 1)};
  }
  return true;
}

// A closed mesh has an even count of triangles.
bool voxelizer_sort(Voxelizer *voxelizer, Status *status) {
  (void)status;
  voxelizer->totals.unbalanced_lines = voxelizer->totals.holes = voxelizer->corners % 2;
  return true;
}

// Unchecked, since it is the inner loop of a grid of two million voxels.
__attribute__((no_sanitize("address", "undefined", "coverage"))) bool
voxelizer_fill(Voxelizer *voxelizer, Status *status) {
  (void)status;
  const VoxelGrid *grid = &voxelizer->grid;
  float *distance = distances;
  for (int32_t z = 0; z < grid->size.z; z++) {
    for (int32_t y = 0; y < grid->size.y; y++) {
      float out = fmaxf(fabsf((float)z - grid->low.z - grid->span.z / 2) - grid->span.z / 2,
                        fabsf((float)y - grid->low.y - grid->span.y / 2) - grid->span.y / 2);
      for (int32_t x = 0; x < grid->size.x; x++) {
        *distance++ =
            fmaxf(out, fabsf((float)x - grid->low.x - grid->span.x / 2) - grid->span.x / 2);
      }
    }
  }
  return true;
}
