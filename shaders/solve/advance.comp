#version 460
// Moves each mover through one substep. An invocation handles one.
#include "shaders/store.glsl"

#include "shaders/solve/mover.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_MOVERS) {
    uint slot = list_item(LIST_MOVERS, at);
    Rigid rigid = mover_load(slot);
    if (movers[slot].crowd > 0) {
      add_owed_by_contacts(slot, rigid);
      movers[slot].by_contacts = NOTHING_OWED;
    }
    rigid_advance(rigid, solids[slot].inertia, substep_seconds());
    movers[slot].center = rigid.center;
    movers[slot].orientation = rigid.orientation;
    mover_store_velocity(slot, rigid);
  }
}
