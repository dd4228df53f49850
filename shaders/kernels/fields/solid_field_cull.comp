#version 460
// Reads the solid fields. Lists the bodies whose hulls or wheels may touch one, allocates their
// FieldContacts, and sizes the dispatches of solid_field_contacts.comp and solid_field_wheels.comp.
// An invocation handles one slot.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/pools.glsl"

#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/physics/fields/field_wheel_contact.h"
#include "shaders/kernels/fields/solid_field_lists.glsl"

// `reach` is from the middle of the hull. This kernel is built without the operator's functions, so
// those always count as near.
bool nears_solid_field(Fields fields, Position middle, vec3 velocity, float reach) {
  FieldCandidates candidates = field_candidates_at(fields, middle);
  // The world's grid lists a field no farther out than this.
  bool is_near = reach >= FIELD_MIN_REACH;
  KEEP_LOOP for (uint i = 0; i < candidates.count && !is_near; i++) {
    uint number = candidate_field(fields, candidates, i);
    if (!field_is_no_obstacle(fields, number, middle, velocity, parameters.tick_seconds, reach)) {
      FieldSample found = field_sample(fields, number, middle);
      float travel = length(found.velocity) * parameters.tick_seconds;
      is_near = field_table[number].kind == FIELD_FUNCTION ||
                (field_is_in_reach(fields, number, min(found.gap.clearance, 0)) &&
                 found.gap.clearance < reach + travel);
    }
  }
  return is_near;
}

uint count_fields_near_wheel(Fields fields, Tread tread, BodyState body) {
  FieldCandidates candidates = tread_candidates(fields, tread, body);
  uint count = 0;
  KEEP_LOOP for (uint i = 0; i < candidates.count; i++) {
    count += uint(tread_may_meet_field(fields, candidate_field(fields, candidates, i), tread, body,
                                       parameters.tick_seconds));
  }
  return count;
}

void list_wheels(uint slot, Fields fields, BodyState body, uint wheel_count) {
  uint max_fields = 1;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    max_fields = max(max_fields, count_fields_near_wheel(fields, tread_of(slot, i), body));
  }
  if (wheel_count > 0) {
    wheel_contacts_clear(slot);
    solid_list_append(SOLID_LIST_WHEELS, slot);
    atomicMax(counters.solid_lists[SOLID_LIST_WHEELS].groups[1],
              (2 * wheel_count - 1) / SOLID_WHEEL_LANES + 1);
    atomicMax(counters.solid_lists[SOLID_LIST_WHEELS].groups[2], max_fields);
  }
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  if (!slot_has_flag(slot, TICK_LIVE) || !slot_is_dynamic(slot) ||
      slot_has_trait(slot, CONTROLLER_HAS_ENGINES) || worlds[page.world].fields.has_solid == 0) {
    return;
  }
  BodyState body = bodies[slot];
  Fields fields = world_fields(page.world);
  uint shape_type = body_properties[slot].shape_type;
  SweptBox swept = swept_box_of(body, shape_type, body_properties[slot].hull, body.position);
  float reach = 2 * box_radius(body_properties[slot].reach) + length(swept.translation) +
                solid_margin(page.world, swept);
  if (!nears_solid_field(fields, position_move(body.position, swept.center), body.velocity,
                         reach)) {
    return;
  }
  uint contacts = pool_allocate(POOL_FIELD_CONTACTS, 1);
  if (contacts == POOL_NO_ROOM) {
    return;
  }
  tick_states[slot].field_contacts = contacts;
  uint list = solid_list_of_shape(shape_type);
  uint groups = solid_list_append(list, slot);
  if (groups > MAX_GROUPS) {
    atomicMax(counters.solid_lists[list].groups[1], (groups - 1) / MAX_GROUPS + 1);
  }
  list_wheels(slot, fields, body,
              slot_has_trait(slot, CONTROLLER_HAS_WHEELS) ? models[slot_model(slot)].wheel_count
                                                          : 0);
}
