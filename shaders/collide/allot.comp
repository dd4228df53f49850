#version 460
// Reads islands. Marks the bodies that sleep. For the other bodies, allocates their pairs with the
// terrain and the fields, and appends them to the narrow phase's lists. An invocation handles one
// slot.
#include "shaders/page.glsl"

#include "shaders/collide/allot.glsl"
#include "shaders/collide/footing.glsl"
#include "shaders/features.h"
#include "shaders/field/detail.glsl"
#include "shaders/solve/owed.glsl"

layout(constant_id = SIZE_SIMD) const uint simd_width = 32;

void list_hull(uint slot, bool wanted) {
  if (wanted) {
    UNROLL for (uint i = 0; i < HULL_QUARTERS; i++) { gathered[slot][i] = KEY_NONE; }
    uint count = list_append(LIST_HULLS, slot) + 1;
    uint groups = max(min(count, GATHER_HULLS_PER_LANE * simd_width),
                      (count * GATHER_LEAST_LANES - 1) / simd_width + 1);
    atomicMax(counters.gather_groups[0], min(groups, MAX_GROUPS));
    atomicMax(counters.draw_arguments[1], count);
  }
}

void list_hover(uint slot, uint world) {
  bool may_ride = worlds[world].floor_count > 0 && slot_is(slot, IS_PAIRED);
  uint detail = senses[slot].hover.detail = may_ride ? DETAIL_NEAR : choose_detail(slot, world);
  if (detail == DETAIL_FAR) {
    list_append(LIST_SENSE_FAR, slot);
  } else {
    list_append(LIST_SENSE_NEAR, slot);
  }
  if (slot_is(slot, IS_PAIRED)) {
    dealings[slot].by_wheels = NOTHING_OWED;
  }
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  if (broad_phase_has_overflowed()) {
    return;
  }
  // An empty slot does not return early, since pairs_reserve() needs the whole workgroup.
  bool is_live = slot_is(slot, IS_LIVE);
  uint shape_type = solids[slot].form;
  uint role = solids[slot].role;
  bool awake = is_live && is_awake(slot);
  if (is_live && !awake && role != ROLE_STATIC) {
    standings[slot].flags |= IS_ASLEEP;
  }
  bool on_terrain = awake && slot_is(slot, IS_NEAR_GROUND);
  list_hull(slot, on_terrain && shape_type == FORM_BOX);
  bool has_rays =
      role == ROLE_WHEELED || (role == ROLE_HOVER && worlds[page.world].floor_count > 0);
  if (awake && has_rays && slot_is(slot, IS_PAIRED) && !slot_is(slot, IS_ON_FIELDS)) {
    footings_clear(slot);
  }

  if (awake && role == ROLE_HOVER) {
    list_hover(slot, page.world);
  }

  // A hover car needs no pair with the fields unless it may go through the many-body solver.
  bool on_fields =
      awake && may_touch_fields(slot) && slot_is(slot, IS_PAIRED | IS_NEAR_GROUND | IS_JOINED);
  uint count = uint(on_terrain) + uint(on_fields);
  uint pair = reserve(count * TERRAIN_MANIFOLDS, count);
  if (pair == NO_ROOM) {
    on_terrain = on_fields = false;
  }
  uint field_pair = pair + (on_terrain ? TERRAIN_MANIFOLDS : 0);
  standings[slot].terrain_pair = pair;
  standings[slot].field_pair = on_fields ? field_pair : FIELD_NONE;
  if (on_terrain) {
    open_pair(pair, slot, SLOT_TERRAIN, TERRAIN_MANIFOLDS);
  }
  if (on_terrain && shape_type != FORM_BOX) {
    list_append(LIST_GROUNDED, pair);
  }
  if (on_fields) {
    open_pair(field_pair, slot, SLOT_FIELDS, TERRAIN_MANIFOLDS);
  }
}
