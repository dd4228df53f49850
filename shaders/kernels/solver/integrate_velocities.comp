#version 460
// Reads solver bodies and their accumulators. Integrates velocities and applies the warm start and
// the wheels' impulses. Terrain vehicles do all that in kernels/controllers/terrain_vehicles.comp.
// An invocation handles one body.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/solver/solver_body.glsl"

#include "shaders/kernels/solver/integrate.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_INTEGRATED) { integrate_velocity(list_item(LIST_INTEGRATED, at)); }
}
