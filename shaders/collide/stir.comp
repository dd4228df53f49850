#version 460
// Reads bodies, their sleep states and their neighbour hashes. Flags each body that has not moved,
// and keeps awake the island of each body that has not rested for SLEEP_SECONDS. An invocation
// handles one slot.
#include "shaders/page.glsl"

#include "shaders/collide/islands.glsl"
#include "shaders/collide/swept.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/sleep.glsl"
#include "shaders/pools.glsl"

// A hash that changes for as long as a vehicle's controls, steering or timers do.
uint vehicle_activity_hash(uint slot, out bool driven) {
  Vehicle vehicle = vehicles[slot];
  PackedControls bits = packed_controls[slot];
  driven = (bits.axes & 0xffffu) != 0 || bits.pedals >= BUTTON_TURBO;
  float lying = models[tags[slot].model].righting_delay >= 0 ? vehicle.lying_time : 0;
  float timers = vehicle.turbo_used + vehicle.jump_wait + vehicle.righting_time_left + 2 * lying;
  return bits.axes + 3 * bits.pedals + floatBitsToUint(timers) +
         uint(int(round(vehicle.steer_angle * 4096)));
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  if (!slot_is(slot, IS_LIVE) || solids[slot].role == ROLE_STATIC ||
      worlds[page.world].sleeps == 0 || broad_phase_has_overflowed()) {
    return;
  }
  uint neighbour_hash = standings[slot].company;
  bool driven = false;
  uint role = solids[slot].role;
  if (role >= ROLE_WHEELED) {
    neighbour_hash += vehicle_activity_hash(slot, driven);
  }
  driven = driven || is_forced(slot) || slot_is(slot, IS_MOTORED);
  if (role == ROLE_HOVER || slot_is(slot, IS_ON_FIELDS)) {
    neighbour_hash += worlds[page.world].fields.version * 0x9e3779b1u;
  }
  Body body = bodies[slot];
  Rest rest = standings[slot].rest;
  float radius = box_radius(solids[slot].hull);
  vec3 drift = body.position.offset - rest.offset;
  float turn = 2 * length(vec4(body.orientation.v - rest.orientation.v,
                               body.orientation.w - rest.orientation.w));
  float allowed = min(SLEEP_DISTANCE, SLEEP_DISTANCE_PER_RADIUS * radius) *
                  min(length(worlds[page.world].gravity) / STANDARD_GRAVITY, 1);
  // Comparing offsets would miss a move of a whole metre, so the speed is tested too.
  float moved = max(length(drift - round(drift)) + turn * radius,
                      length(body.velocity) * parameters.tick_seconds);
  bool is_still = moved <= allowed && neighbour_hash == rest.company && !driven;
  standings[slot].company = neighbour_hash;
  if (is_still) {
    atomicOr(standings[slot].flags, IS_STILL);
  }
  if (seconds_at_rest(slot, is_still) < SLEEP_SECONDS) {
    uint root = island_root(slot);
    if (!slot_is(root, IS_STIRRED)) {
      atomicOr(standings[root].flags, IS_STIRRED);
    }
  }
}
