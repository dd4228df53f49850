#version 460
// Reads each voxel's nearest point and whether it is inside. Writes the seeds of the jump flood,
// and keeps each block's best candidate for a particle. An invocation handles one voxel.
#include "shaders/kernels/voxelize/voxel_grid.glsl"

// The sharpest point wins, and then the farthest out, which picks the true corner among the points
// around it.
void add_candidate(uint index, vec3 point, uint rank) {
  vec3 middle = parameters.grid.low + 0.5 * parameters.grid.span;
  uint score = rank << 28 | uint(distance(point, middle) * 65536) + 1;
  ivec3 block = ivec3(point) / parameters.grid.block_side;
  atomicMax(blocks[(block.z * BLOCKS_ACROSS + block.y) * BLOCKS_ACROSS + block.x],
            uint64_t(score) << 32 | index);
}

// The deepest voxel nearby tells how thick the part is.
uint padding_steps(vec3 point) {
  uint deepest = 1;
  KEEP_LOOP for (int i = 0; i < 125 && deepest < 4; i++) {
    deepest = max(deepest, inside[voxel_index(ivec3(round(point)) + neighbour(i, 5))]);
  }
  return 4 - min(deepest, 4);
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= voxel_count()) {
    return;
  }
  ivec3 voxel = voxel_at(index);
  uint64_t key = nearest[index];
  bool is_inside = inside[index] != 0;
  uint seed = SEED_NONE;

  vec3 point = voxel + nearest_offset(key);
  int around = key != NEAREST_NONE ? 27 : 0;
  int solid = 0;
  KEEP_LOOP for (int i = 0; i < around; i++) {
    solid += int(inside[voxel_index(ivec3(round(point)) + neighbour(i, 3))] != 0);
  }
  // A face with solid all round it is an internal face where two parts overlap, and is no surface.
  if (solid < around) {
    seed = seed_pack(point) | padding_steps(point) << 30;
    if (!is_inside) {
      add_candidate(index, point, nearest_rank(key));
    }
  }

  // Across a hole the solid ends with no triangle there.
  int sides = is_inside && seed == SEED_NONE ? 6 : 0;
  KEEP_LOOP for (int i = 0; i < sides; i++) {
    vec3 direction = axis_restored(vec3(0, 0, i < 3 ? 1 : -1), i % 3);
    if (inside[voxel_index(voxel + ivec3(direction))] == 0) {
      seed = seed_pack(voxel + 0.5 * direction);
    }
  }
  if (key == NEAREST_NONE && seed != SEED_NONE) {
    atomicAdd(totals.holes, 1);
  }
  seeds[parameters.source + index] = seed;
}
