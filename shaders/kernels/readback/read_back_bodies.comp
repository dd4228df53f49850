#version 460
// Reads the slots that the host names. Writes all of their state to `body_readbacks`. An invocation
// handles one slot.
#include "shaders/kernels/common/store.glsl"

#include "shaders/physics/terrain/box_terrain_features.h"
#include "shaders/kernels/controllers/controller_store.glsl"

layout(local_size_x = PAGE_SLOTS) in;

EACH_READBACK_BUFFER(DECLARE_BUFFER, DECLARE_ALIAS)

#define READ_STATE(NAME, name, State) body_readbacks[at].state.name = name##_states[entry];

void read_back_controller(uint at, uint controller, uint entry) {
  FOR_KIND(READ_STATE)
  if (controller_has(controller, CONTROLLER_HAS_WHEELS)) {
    KEEP_LOOP for (uint i = 0; i < MAX_WHEELS; i++) {
      body_readbacks[at].state.wheels[i] = wheels[wheel_row_index(entry, i)];
    }
    KEEP_LOOP for (uint i = 0; i < wheeled_states[entry].contact_count; i++) {
      body_readbacks[at].state.contacts[i] = cached_contacts[wheel_row_index(entry, i)];
    }
  }
}

void main() {
  uint at = gl_GlobalInvocationID.x;
  if (at >= parameters.count) {
    return;
  }
  uint slot = body_readbacks[at].slot;
  body_readbacks[at].state.body = bodies[slot];
  read_back_controller(at, body_properties[slot].controller, slot_entry(slot));
  body_readbacks[at].properties = body_properties[slot];
  body_readbacks[at].sleep = tick_states[slot].sleep;
  bool has_keys = slot_has_flag(slot, TICK_NEAR_GROUND) &&
                  shape_has(body_properties[slot].shape_type, TRAIT_FILLS_HULL);
  KEEP_LOOP for (uint i = 0; i < HULL_QUARTERS; i++) {
    body_readbacks[at].gathered[i] = has_keys ? gathered[slot][i] : KEY_NONE;
  }
}
