#version 460
// Reads the solver bodies' velocities. Integrates their poses over one substep. An invocation
// handles one body.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/solver/solver_body.glsl"

#include "shaders/kernels/solver/integrate.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_SOLVER_BODIES) {
    uint slot = list_item(LIST_SOLVER_BODIES, at);
    if (!solver_body_has_flag(slot, SOLVER_BODY_REFINED)) {
      integrate_position(slot);
    }
  }
}
