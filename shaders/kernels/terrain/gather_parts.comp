#version 460
// The compute gatherer for large footprints. Reads their parts and the terrain. Keeps the deepest
// feature keys of their hulls. A workgroup handles one part: a block of samples under one quad.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/terrain/gather.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/job_parts.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  if (group_part() >= part_count()) {
    return;
  }
  JobPart part = part_read(group_part());
  if (part.kind == PART_OF_HULL) {
    QuadWork work = quad_work(part.subject, part.job);
    QuadKeys keys = quad_gather_strided(work, part_footprint(part), int(gl_LocalInvocationID.x),
                                        int(LIST_GROUP));
    QUAD_KEYS_MERGE(work, keys)
  }
}
