#version 460
// Reads the fields of the world whose index is `first`. Writes the answer for each point that the
// host asks about. An invocation handles one point.
#include "shaders/store.glsl"

#include "shaders/field/world.glsl"

layout(local_size_x = PAGE_SLOTS) in;

void main() {
  uint at = gl_GlobalInvocationID.x;
  if (at < parameters.count) {
    Position position = queries.points[at];
    queries.answers[at] = fields_answer(fields_of(parameters.first), position);
  }
}
