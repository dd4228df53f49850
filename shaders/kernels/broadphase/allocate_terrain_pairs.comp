#version 460
// Reads islands. Marks the bodies that sleep. For the other bodies, allocates their pairs with the
// terrain and the fields, and appends them to the narrow phase's lists. An invocation handles one
// slot.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/broadphase/pair_allocation.glsl"
#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/physics/terrain/box_terrain_features.h"
#include "shaders/kernels/controllers/hover_detail.glsl"
#include "shaders/kernels/islands/demand.glsl"
#include "shaders/kernels/solver/impulse_accumulator.glsl"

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
  bool may_ride = worlds[world].floor_count > 0 && slot_has_flag(slot, TICK_PAIRED);
  if (!may_ride && hover_should_be_distant(slot, world)) {
    tick_states[slot].flags |= TICK_DISTANT;
    list_append(LIST_SAMPLE_FAR, slot);
  } else {
    list_append(LIST_SAMPLE_NEAR, slot);
  }
  if (may_ride) {
    engine_contacts_clear(slot);
  }
  if (slot_has_flag(slot, TICK_PAIRED)) {
    solver_bodies_cold[slot].wheel_accumulator = ACCUMULATOR_ZERO;
  }
}

bool may_touch_fields(uint slot) {
  return slot_has_flag(slot, TICK_TOUCHING_FIELDS) || slot_has_trait(slot, CONTROLLER_HAS_ENGINES);
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  if (broad_phase_has_overflowed()) {
    return;
  }
  // An empty slot does not return early, since pairs_reserve() needs the whole workgroup.
  bool is_live = slot_has_flag(slot, TICK_LIVE);
  uint routine = terrain_routine(body_properties[slot].shape_type);
  bool awake = is_live && island_is_awake(slot);
  if (is_live && !awake && slot_is_dynamic(slot)) {
    tick_states[slot].flags |= TICK_ASLEEP;
  }
  if (awake && body_needs_measuring(slot)) {
    request_islands();
  }
  bool on_terrain = awake && slot_has_flag(slot, TICK_NEAR_GROUND);
  list_hull(slot, on_terrain && routine == ROUTINE_BOXES);
  if (awake && slot_has_trait(slot, CONTROLLER_HAS_WHEELS) && slot_has_flag(slot, TICK_PAIRED) &&
      !slot_has_flag(slot, TICK_ON_FIELDS)) {
    wheel_contacts_clear(slot);
  }

  if (awake && slot_has_trait(slot, CONTROLLER_HAS_ENGINES)) {
    list_hover(slot, page.world);
  }

  // A hover car needs no pair with the fields unless it may go through the many-body solver.
  bool on_fields = awake && may_touch_fields(slot) &&
                   slot_has_flag(slot, TICK_PAIRED | TICK_NEAR_GROUND | TICK_IN_SOLVER);
  uint count = uint(on_terrain) + uint(on_fields);
  uint pair = pairs_reserve(count * TERRAIN_MANIFOLDS, count);
  if (pair == POOL_NO_ROOM) {
    on_terrain = on_fields = false;
  }
  uint field_pair = pair + (on_terrain ? TERRAIN_MANIFOLDS : 0);
  tick_states[slot].terrain_pair = pair;
  tick_states[slot].field_pair = on_fields ? field_pair : FIELD_NONE;
  if (on_terrain) {
    pair_init(pair, slot, SLOT_TERRAIN, TERRAIN_MANIFOLDS,
              shape_has(body_properties[slot].shape_type, TRAIT_EXTENDED));
  }
  if (on_terrain && routine == ROUTINE_PROBES) {
    list_append(LIST_TERRAIN_PROBED, pair);
  } else if (on_terrain && routine == ROUTINE_CHILDREN) {
    list_append(LIST_COMPOUNDS, pair);
  }
  if (on_terrain && slot_has_flag(slot, TICK_TURNS_FAST)) {
    request_kernels(POOL_TURNING);
    list_append(LIST_TURNING, pair);
  }
  if (on_fields) {
    pair_init(field_pair, slot, SLOT_FIELDS, TERRAIN_MANIFOLDS, false);
  }
}
