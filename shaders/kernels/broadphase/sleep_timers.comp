#version 460
// Reads bodies, their sleep states and their neighbour hashes. Flags each body that has not moved,
// and keeps awake the island of each body that has not rested for SLEEP_SECONDS. An invocation
// handles one slot.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/broadphase/islands.glsl"
#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/broadphase/sleep_state.glsl"
#include "shaders/kernels/common/pools.glsl"
#include "shaders/kernels/controllers/controller_store.glsl"

// A hash that changes for as long as a vehicle's controls or its controller's state do.
uint vehicle_activity_hash(Controlled body, out bool driven) {
  PackedControls bits = packed_controls_load(body);
  Controls controls = controls_unpack(body.controller, bits);
  driven = controls.throttle != 0 || controls.buttons != 0;
  uint hash = controller_activity(body);
  UNROLL for (uint i = 0; i < MAX_CONTROL_WORDS; i++) { hash += (2 * i + 1) * bits.words[i]; }
  return hash;
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  if (!slot_has_flag(slot, TICK_LIVE) || !slot_is_dynamic(slot) || worlds[page.world].sleeps == 0 ||
      broad_phase_has_overflowed()) {
    return;
  }
  uint neighbour_hash = tick_states[slot].neighbour_hash;
  bool driven = false;
  uint controller = body_properties[slot].controller;
  if (controller != CONTROLLER_NONE) {
    neighbour_hash += vehicle_activity_hash(controlled_body(slot, controller), driven);
  }
  driven = driven || slot_is_forced(slot) || slot_has_flag(slot, TICK_MOTORED);
  if (controller_has(controller, CONTROLLER_HAS_ENGINES) || slot_has_flag(slot, TICK_ON_FIELDS)) {
    neighbour_hash += worlds[page.world].fields.version * 0x9e3779b1u;
  }
  BodyState body = bodies[slot];
  SleepState rest = tick_states[slot].sleep;
  float radius = box_radius(body_properties[slot].hull);
  vec3 drift = body.position.offset - rest.offset;
  float turn = 2 * length(vec4(body.orientation.v - rest.orientation.v,
                               body.orientation.w - rest.orientation.w));
  float allowed = min(SLEEP_DISTANCE, SLEEP_DISTANCE_PER_RADIUS * radius) *
                  min(length(worlds[page.world].gravity) / STANDARD_GRAVITY, 1);
  // Comparing offsets would miss a move of a whole metre, so the speed is tested too.
  float moved = max(length(drift - round(drift)) + turn * radius,
                    length(body.velocity) * parameters.tick_seconds);
  bool is_still = moved <= allowed && neighbour_hash == rest.neighbour_hash && !driven;
  tick_states[slot].neighbour_hash = neighbour_hash;
  if (is_still) {
    atomicOr(tick_states[slot].flags, TICK_STILL);
  }
  if (seconds_at_rest(slot, is_still) < SLEEP_SECONDS) {
    uint root = island_root(slot);
    if (!slot_has_flag(root, TICK_ISLAND_AWAKE)) {
      atomicOr(tick_states[root].flags, TICK_ISLAND_AWAKE);
    }
  }
}
