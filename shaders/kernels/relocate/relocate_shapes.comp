#version 460
// Reads the moves of the shape pool. Corrects the address of each body's mesh or level. An
// invocation handles one slot.
#include "shaders/kernels/relocate/relocate.glsl"

void main() {
  uint slot = parameters.first + gl_GlobalInvocationID.x;
  if (gl_GlobalInvocationID.x < parameters.count &&
      shape_has(body_properties[slot].shape_type, TRAIT_COOKED)) {
    body_properties[slot].sdf.first_word = relocate(body_properties[slot].sdf.first_word);
  }
}
