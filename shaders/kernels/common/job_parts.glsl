// A narrow phase job that is too large for one workgroup is split into parts of bounded size, and
// each part gets a workgroup in a later dispatch. Include list.glsl first.
//
// Whether a job is split, and how, depends on that job alone. Parts combine their results with
// integer minima and maxima, so neither their order nor their index in the pool matters.
#include "shaders/physics/terrain/ground.h"
#include "shaders/kernels/common/pools.glsl"

#define PART_OF_HULL 0u       // one quad of a box, over a block of terrain
#define PART_OF_TERRAIN 1u    // any other shape, over a block of terrain or a stretch of its path
#define PART_OF_LEVEL 2u      // any shape, against a run of a level's BVH nodes
#define PART_OF_WHEEL_CAST 3u // a wheel or a hover engine, against runs of a level's BVH nodes

struct JobPart {
  uint kind;
  uint subject; // the pair, or for a hull the slot
  uint job;     // where the job's work words start, or the number of the quad, wheel or engine
  uint number;  // this part's index among the job's parts
  uint count;   // how many parts the job has
  ivec4 range;  // what this part covers; the meaning depends on `kind`
};

void part_write(uint at, JobPart part) {
  uint words[PART_WORDS] = uint[](part.kind, part.subject, part.job, part.number, part.count,
                                  part.range.x, part.range.y, part.range.z, part.range.w);
  UNROLL for (uint i = 0; i < PART_WORDS; i++) { PART_WORD(at, i) = words[i]; }
}

JobPart part_read(uint at) {
  return JobPart(PART_WORD(at, 0), PART_WORD(at, 1), PART_WORD(at, 2), PART_WORD(at, 3),
                 PART_WORD(at, 4),
                 ivec4(PART_WORD(at, 5), PART_WORD(at, 6), PART_WORD(at, 7), PART_WORD(at, 8)));
}

// After an overflow some parts were never written, and the tick is going to run again.
uint part_count() { return counters.overflowed != 0 ? 0 : counters.pools[POOL_PARTS].count; }

// The index of this workgroup's part. A dispatch over the parts is LIST_GROUP workgroups high, so
// that no workgroup has to take two parts.
uint group_part() { return gl_WorkGroupID.x * gl_NumWorkGroups.y + gl_WorkGroupID.y; }

// ---- A footprint in square blocks of `side` samples

int footprint_samples(Footprint area) { return footprint_width(area) * footprint_height(area); }

ivec2 footprint_blocks(Footprint area, int side) {
  return (ivec2(footprint_width(area), footprint_height(area)) + side - 1) / side;
}

uint footprint_block_count(Footprint area, int side) {
  ivec2 blocks = footprint_blocks(area, side);
  return blocks.x * blocks.y;
}

// One block, as a JobPart's `range`: the first column and row, then the last.
ivec4 footprint_block(Footprint area, int side, uint number) {
  uint across = footprint_blocks(area, side).x;
  ivec2 first =
      ivec2(area.first_column, area.first_row) + side * ivec2(number % across, number / across);
  return ivec4(first, min(first + side - 1, ivec2(area.last_column, area.last_row)));
}

Footprint part_footprint(JobPart part) {
  return Footprint(part.range.x, part.range.y, part.range.z, part.range.w);
}
