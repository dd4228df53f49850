#version 460
// Reads one world's fields. Writes the answer for each point that the host asks about. An
// invocation handles one point.
#include "shaders/store.glsl"

#include "shaders/field/world.glsl"

layout(local_size_x = PAGE_SLOTS) in;

void main() {
  uint at = gl_GlobalInvocationID.x;
  if (at < parameters.count) {
    Position place = queries.points[at];
    queries.answers[at] = fields_answer(fields_of(parameters.first), place);
  }
}
