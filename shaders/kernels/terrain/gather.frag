#version 460
// The raster gatherer's fragment stage. Reads a listed hull and terrain. Keeps the hull's deepest
// feature keys by atomicMin, and outputs nothing else. An invocation handles one sample under one
// quad. A footprint that is larger than the render area wraps around it, which gives an invocation
// at most 8 x 8 samples.
#define RASTER_STAGE
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/terrain/gather.glsl"

layout(location = 0) flat in uvec2 job;
layout(location = 1) flat in ivec4 samples;

void main() {
  QuadWork work = quad_work(job.x, job.y);
  QuadKeys keys = quad_keys_none();
  ivec2 first = samples.xy + ivec2(gl_FragCoord.xy);
  KEEP_LOOP for (int row = first.y; row <= samples.w; row += FOOTPRINT_SIDE) {
    KEEP_LOOP for (int column = first.x; column <= samples.z; column += FOOTPRINT_SIDE) {
      quad_gather(keys, work.hull, work.quad, work.ground, column, row);
    }
  }
  QUAD_KEYS_MERGE(work, keys)
}
