#version 460
// Reads the moves of the shape pool. Corrects the address of each body's mesh or level. An
// invocation handles one slot.
#include "shaders/relocate/relocate.glsl"
#include "shaders/solid.h"

layout(binding = BINDING_RELOCATED_SOLIDS, scalar) restrict buffer SolidBuffer { Solid solids[]; };

layout(push_constant) uniform Constants {
  uint first_slot;
  uint slot_end;
};

void main() {
  uint slot = first_slot + gl_GlobalInvocationID.x;
  if (slot < slot_end && (solids[slot].form == FORM_MESH || solids[slot].form == FORM_LEVEL)) {
    solids[slot].grid.first_word = relocate(solids[slot].grid.first_word);
  }
}
