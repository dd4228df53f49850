#version 460
// The compute gatherer of box-terrain contacts. Reads the listed hulls and terrain. Keeps the
// deepest feature key for each quarter of each quad, or leaves a large footprint to
// gather_parts.comp. A workgroup handles one quad of one hull, or of several, and its
// invocations share out the samples of each footprint.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/terrain/gather.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/job_parts.glsl"

layout(local_size_x_id = SIZE_SIMD) in;

// The limits on size, speed and cell keep a footprint within 3,000 samples a side: 9,000 parts.
void split_footprint(uint slot, uint quad, Footprint area) {
  uint count = footprint_block_count(area, GATHER_BLOCK_SIDE);
  uint first = pool_allocate(POOL_PARTS, count);
  KEEP_LOOP for (uint i = 0; first != POOL_NO_ROOM && i < count; i++) {
    part_write(first + i, JobPart(PART_OF_HULL, slot, quad, i, count,
                                  footprint_block(area, GATHER_BLOCK_SIDE, i)));
  }
}

void main() {
  uint hulls = counters.lists[LIST_HULLS].count;
  uint lanes = hulls > gl_NumWorkGroups.x ? GATHER_LEAST_LANES : gl_WorkGroupSize.x;
  uint lane = gl_LocalInvocationID.x % lanes;
  for (uint listed = gl_GlobalInvocationID.x / lanes; listed < hulls;
       listed += gl_NumWorkGroups.x * gl_WorkGroupSize.x / lanes) {
    QuadWork work = quad_work(list_item(LIST_HULLS, listed), gl_WorkGroupID.y);
    Footprint area = quad_footprint(work.hull, work.quad, work.ground);
    if (footprint_samples(area) > GATHER_BLOCK_SIDE * GATHER_BLOCK_SIDE) {
      if (lane == 0) {
        split_footprint(work.slot, gl_WorkGroupID.y, area);
      }
      continue;
    }
    QuadKeys keys = quad_gather_strided(work, area, int(lane), int(lanes));
    QUAD_KEYS_MERGE(work, keys)
  }
}
