#version 460
// Reads the flooded seeds and the blocks. Writes the SDF and the candidates for particles. An
// invocation handles one voxel and one block.
#include "shaders/kernels/voxelize/voxel_grid.glsl"

// The most by which packing moves a seed.
#define SEED_ERROR 0.12

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index < voxel_count()) {
    uint seed = seeds[parameters.source + index];
    float size = distance(seed_point(seed), voxel_at(index));
    // Near the surface the exact distance is known, unless the nearest point is on an internal
    // face.
    float exact = length(nearest_offset(nearest[index]));
    if (nearest[index] != NEAREST_NONE && size < exact + SEED_ERROR) {
      size = exact;
    }
    distances[index] = (inside[index] != 0 ? -size : size) - seed_padding(seed);
  }
  if (index < BLOCKS_ACROSS * BLOCKS_ACROSS * BLOCKS_ACROSS) {
    uint voxel = uint(blocks[index]);
    candidates[index] = ParticleCandidate(voxel_at(voxel) + nearest_offset(nearest[voxel]),
                                          blocks[index] != 0 ? nearest_rank(nearest[voxel]) : ~0u);
  }
}
