// The voxelizer's buffers, and how voxels are numbered and what they hold.
#extension GL_EXT_shader_atomic_int64 : require

#include "shaders/physics/records/voxel_layout.h"
#include "shaders/physics/records/voxel_buffers.h"

#include "shaders/kernels/common/buffer_rows.glsl"

EACH_VOXEL_BUFFER(DECLARE_BUFFER)

layout(push_constant, scalar) uniform ParameterBlock { VoxelParameters parameters; };
layout(local_size_x = VOXEL_GROUP) in;

ivec3 grid_size() {
  return ivec3(parameters.grid.size.x, parameters.grid.size.y, parameters.grid.size.z);
}

uint voxel_count() { return grid_size().x * grid_size().y * grid_size().z; }

ivec3 voxel_at(uint index) {
  uvec3 size = grid_size();
  return ivec3(index % size.x, index / size.x % size.y, index / (size.x * size.y));
}

// Past the border, gives the nearest voxel.
uint voxel_index(ivec3 voxel) {
  ivec3 size = grid_size();
  voxel = clamp(voxel, ivec3(0), size - 1);
  return (voxel.z * size.y + voxel.y) * size.x + voxel.x;
}

// The offsets within a cube of `side` voxels, by number.
ivec3 neighbour(int number, int side) {
  return ivec3(number, number / side, number / (side * side)) % side - side / 2;
}

// Turns the axes so that `axis` comes last, and back.
vec3 axis_last(vec3 v, uint axis) { return axis == 0 ? v.yzx : (axis == 1 ? v.zxy : v); }
vec3 axis_restored(vec3 v, uint axis) { return axis == 0 ? v.zxy : (axis == 1 ? v.yzx : v); }

// ---- The nearest point of the mesh, for voxels within BAND of the mesh. BAND is just over the
// square root of 3, so that every corner is the nearest point of some voxel.
#define BAND 1.75
#define NEAREST_NONE (~0ul)

// Packs a key for atomicMin. The sharpest of equally near points wins, since an edge may look
// smooth from one of its faces. From the top: the distance, 2 bits of RANK_CORNER - rank, and 13
// bits of the offset on each axis.
uint64_t nearest_pack(vec3 offset, uint rank) {
  u64vec3 steps = u64vec3(uvec3(round(offset * 2048) + 4096));
  return uint64_t(uint(length(offset) * 16384) << 2 | RANK_CORNER - rank) << 39 | steps.z << 26 |
         steps.y << 13 | steps.x;
}

vec3 nearest_offset(uint64_t key) {
  return (vec3(uvec3(key, key >> 13, key >> 26) & 8191u) - 4096) / 2048;
}

uint nearest_rank(uint64_t key) { return RANK_CORNER - (uint(key >> 39) & 3u); }

// ---- A seed of the flood: a point of the outer surface, at 10 bits on each axis, under 2 bits
// of padding. Thin parts are padded to three steps on each side of their middle, so that the
// distance between voxels still turns negative within them. Their mass is not changed.
#define SEED_NONE (~0u)
#define PADDING_STEP 0.25

float seed_padding(uint seed) { return (seed >> 30) * PADDING_STEP; }

float seed_scale() { return 1023.0 / v3_max_component(vec3(grid_size())); }

uint seed_pack(vec3 point) {
  uvec3 steps = uvec3(round(max(point, 0) * seed_scale()));
  return steps.z << 20 | steps.y << 10 | steps.x;
}

vec3 seed_point(uint seed) {
  return vec3(uvec3(seed, seed >> 10, seed >> 20) & 1023u) / seed_scale();
}
