#version 460
// Reads the solid fields, and one of the lists of solid_field_cull.comp. Writes where they touch
// each prop or wheeled vehicle. An invocation handles one point of a body.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/shape_distance.glsl"
#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/physics/fields/field_wheel_contact.h"
#include "shaders/physics/fields/solid_field.h"
#include "shaders/kernels/fields/solid_field_lists.glsl"

layout(local_size_x = SOLID_GROUP) in;

#include "shaders/kernels/fields/solid_field_points.glsl"

// All casts of solid_field_wheels.comp have finished by now.
void finish_wheel_contact(uint slot, uint wheel) {
  uint entry = slot_entry(slot);
  Fields fields = world_fields(tick_states[slot].world);
  FieldCandidates candidates = tread_candidates(fields, tread_of(slot, wheel), bodies[slot]);
  wheel_keys[entry].last[wheel] =
      wheel_key_resolve_field(fields, candidates, wheel_keys[entry].last[wheel]);
}

void main() {
  uint list = parameters.first;
  uint count = counters.solid_lists[list].count;
  uint lanes = solid_list_lanes(list);
  uint group = gl_WorkGroupID.y * MAX_GROUPS + gl_WorkGroupID.x;
  uint at = group * (SOLID_GROUP / lanes) + gl_LocalInvocationID.x / lanes;
  uint slot = SOLID_LIST_ITEM(list, min(at, count - 1));
  find_solid_field_contacts(slot, at < count, lanes);

  uint wheel = gl_LocalInvocationID.x % lanes;
  if (at < count && slot_has_trait(slot, CONTROLLER_HAS_WHEELS) &&
      wheel < models[slot_model(slot)].wheel_count) {
    finish_wheel_contact(slot, wheel);
  }
}
