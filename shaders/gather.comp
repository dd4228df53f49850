#version 460
// The compute gatherer. Reads the listed hulls and terrain. Lowers their keys. A workgroup handles
// one quad, and its invocations share out the samples of the quad's footprint.
#include "shaders/store.glsl"

#include "shaders/gather.glsl"

layout(local_size_x_id = 0) in;

void main() {
  for (uint listed = gl_WorkGroupID.x; listed < counters.lists[LIST_HULLS].count;
       listed += MAX_GROUPS) {
    QuadWork work = quad_work(listed, gl_WorkGroupID.y);
    Footprint area = quad_footprint(work.hull, work.quad, work.ground);
    int width = footprint_width(area);
    int count = width * footprint_height(area);
    QuadKeys keys = quad_keys_none();
    for (int i = int(gl_LocalInvocationID.x); i < count; i += int(gl_WorkGroupSize.x)) {
      quad_gather(keys, work.hull, work.quad, work.ground, area.first_column + i % width,
                  area.first_row + i / width);
    }
    QUAD_KEYS_MERGE(work, keys)
  }
}
