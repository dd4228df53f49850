#version 460
// Reads the slots that the host names. Writes all of their state to `body_readbacks`. An invocation
// handles one slot.
#include "shaders/store.glsl"

#include "shaders/features.h"

layout(local_size_x = PAGE_SLOTS) in;

void main() {
  uint at = gl_GlobalInvocationID.x;
  if (at >= parameters.count) {
    return;
  }
  uint slot = inspections[at].slot;
  inspections[at].state.body = bodies[slot];
  inspections[at].state.vehicle = vehicles[slot];
  KEEP_LOOP for (uint i = 0; i < MAX_WHEELS; i++) {
    inspections[at].state.wheels[i] = wheels[row_of(slot, i)];
  }
  KEEP_LOOP for (uint i = 0; i < vehicles[slot].contact_count; i++) {
    inspections[at].state.contacts[i] = cached_contacts[row_of(slot, i)];
  }
  inspections[at].solid = solids[slot];
  inspections[at].asleep = standings[slot].rest.asleep;
  Hover hover = senses[slot].hover;
  inspections[at].distant = uint(hover.detail == DETAIL_FAR);
  inspections[at].carried = hover.carried;
  inspections[at].has_moved = hover.has_moved;
  float clearance = senses[slot].engines[0].nearest[0].clearance;
  KEEP_LOOP for (uint i = hover.detail == DETAIL_NEAR ? 1 : ENGINES; i < ENGINES; i++) {
    clearance = min(clearance, senses[slot].engines[i].nearest[0].clearance);
  }
  inspections[at].clearance = hover.has_moved != 0 ? clearance : CUSHION_NONE;
  bool has_keys = slot_is(slot, IS_NEAR_GROUND) && solids[slot].form == FORM_BOX;
  KEEP_LOOP for (uint i = 0; i < HULL_QUARTERS; i++) {
    inspections[at].gathered[i] = has_keys ? gathered[slot][i] : KEY_NONE;
  }
}
