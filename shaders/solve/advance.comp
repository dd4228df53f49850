#version 460
// Reads the solver bodies' velocities. Integrates their poses over one substep. An invocation
// handles one body.
#include "shaders/store.glsl"

#include "shaders/solve/mover.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_MOVERS) {
    uint slot = list_item(LIST_MOVERS, at);
    Rigid rigid = mover_collect(slot);
    rigid_advance(rigid, 1 / rigid.inverse_inertia, substep_seconds());
    movers[slot].center = rigid.center;
    movers[slot].orientation = rigid.orientation;
    // Unchanged, but writing it makes the store a whole 16 bytes.
    movers[slot].inverse_mass = rigid.inverse_mass;
    mover_store_velocity(slot, rigid);
  }
}
