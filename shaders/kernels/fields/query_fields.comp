#version 460
// Reads the fields of the world whose index is `first`. Writes the answer for each point that the
// host asks about. An invocation handles one point.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/fields/world_fields.glsl"

layout(local_size_x = PAGE_SLOTS) in;

void main() {
  uint at = gl_GlobalInvocationID.x;
  if (at < parameters.count) {
    Position position = queries.points[at];
    queries.answers[at] = fields_query(world_fields(parameters.first), position);
  }
}
