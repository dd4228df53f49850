#version 460
// Reads the moves of the shape pool. Corrects the address of each body's mesh or level. An
// invocation handles one slot.
#include "shaders/kernels/relocate/relocate.glsl"
#include "shaders/physics/records/body_properties.h"

layout(binding = BINDING_RELOCATED_BODY_PROPERTIES, scalar) restrict buffer BodyPropertiesBuffer {
  BodyProperties body_properties[];
};

layout(push_constant) uniform Constants {
  uint first_slot;
  uint slot_end;
};

void main() {
  uint slot = first_slot + gl_GlobalInvocationID.x;
  if (slot < slot_end && shape_has(body_properties[slot].shape_type, TRAIT_COOKED)) {
    body_properties[slot].sdf.first_word = relocate(body_properties[slot].sdf.first_word);
  }
}
