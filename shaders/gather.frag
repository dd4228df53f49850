#version 460
// The raster gatherer's second half. Reads a listed hull and terrain. Lowers the hull's keys, and
// outputs nothing else. An invocation handles one sample under one quad.
#define RASTER_STAGE
#include "shaders/store.glsl"

#include "shaders/gather.glsl"

layout(location = 0) flat in ivec4 job;

void main() {
  QuadWork work = quad_work(job.x, job.y);
  // Helper invocations run just outside the footprint, which may be outside the terrain.
  ivec2 last = ivec2(work.ground.terrain.columns, work.ground.terrain.rows) - 1;
  ivec2 site = min(job.zw + ivec2(gl_FragCoord.xy), last);
  QuadKeys keys = quad_keys_none();
  quad_gather(keys, work.hull, work.quad, work.ground, site.x, site.y);
  QUAD_KEYS_MERGE(work, keys)
}
