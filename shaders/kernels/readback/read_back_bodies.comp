#version 460
// Reads the slots that the host names. Writes all of their state to `body_readbacks`. An invocation
// handles one slot.
#include "shaders/kernels/common/store.glsl"

#include "shaders/physics/terrain/box_terrain_features.h"

layout(local_size_x = PAGE_SLOTS) in;

void main() {
  uint at = gl_GlobalInvocationID.x;
  if (at >= parameters.count) {
    return;
  }
  uint slot = body_readbacks[at].slot;
  body_readbacks[at].state.body = bodies[slot];
  body_readbacks[at].state.vehicle = vehicles[slot];
  KEEP_LOOP for (uint i = 0; i < MAX_WHEELS; i++) {
    body_readbacks[at].state.wheels[i] = wheels[slot_row_index(slot, i)];
  }
  KEEP_LOOP for (uint i = 0; i < vehicles[slot].contact_count; i++) {
    body_readbacks[at].state.contacts[i] = cached_contacts[slot_row_index(slot, i)];
  }
  body_readbacks[at].properties = body_properties[slot];
  body_readbacks[at].sleep = tick_states[slot].sleep;
  HoverState hover = field_samples[slot].hover;
  body_readbacks[at].distant = uint(hover.detail == DETAIL_FAR);
  body_readbacks[at].carrier_velocity = hover.carrier_velocity;
  body_readbacks[at].has_moved = hover.has_moved;
  float clearance = field_samples[slot].engines[0].nearest[0].clearance;
  KEEP_LOOP for (uint i = hover.detail == DETAIL_NEAR ? 1 : ENGINES; i < ENGINES; i++) {
    clearance = min(clearance, field_samples[slot].engines[i].nearest[0].clearance);
  }
  body_readbacks[at].clearance = hover.has_moved != 0 ? clearance : CUSHION_NONE;
  bool has_keys = slot_has_flag(slot, TICK_NEAR_GROUND) &&
                  shape_has(body_properties[slot].shape_type, TRAIT_FILLS_HULL);
  KEEP_LOOP for (uint i = 0; i < HULL_QUARTERS; i++) {
    body_readbacks[at].gathered[i] = has_keys ? gathered[slot][i] : KEY_NONE;
  }
}
