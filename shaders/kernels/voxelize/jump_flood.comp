#version 460
// One round of Rong and Tan's jump flooding. Reads seeds. Writes for each voxel the nearest of the
// seeds that it and the voxels a jump away have. An invocation handles one voxel.
#include "shaders/kernels/voxelize/voxel_grid.glsl"

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= voxel_count()) {
    return;
  }
  ivec3 voxel = voxel_at(index);
  uint best = SEED_NONE;
  float least = 1e30;
  KEEP_LOOP for (int i = 0; i < 27; i++) {
    uint seed = seeds[parameters.source + voxel_index(voxel + neighbour(i, 3) * parameters.jump)];
    vec3 offset = seed_point(seed) - voxel;
    if (seed != SEED_NONE && dot(offset, offset) < least) {
      least = dot(offset, offset);
      best = seed;
    }
  }
  seeds[parameters.target + index] = best;
}
