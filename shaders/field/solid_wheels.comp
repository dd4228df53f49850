#version 460
// Reads the solid fields, and the wheeled vehicles that field/solid_cull.comp has listed. Writes
// where their wheels stand on the fields. An invocation makes one cast of one wheel at one field:
// its workgroup's y chooses four wheels, and its z one of the fields near each.
//
// A cast takes up to 89 samples, and a sample of a track up to 9 loop iterations for each of
// TRACK_MAX_SOLID_RUNS. That is 51,264 iterations, so two casts could pass lavapipe's cap.
#include "shaders/store.glsl"

#include "shaders/collide/swept.glsl"
#include "shaders/field/world.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/footing.glsl"
#include "shaders/field/footing.h"
#include "shaders/field/solid_lists.glsl"

layout(local_size_x = SOLID_GROUP) in;

// The first candidate from `at` on that the wheel may touch, after skipping `skipped` such
// candidates.
uint next_field_near_wheel(Fields fields, Candidates candidates, Tread tread, Body body, uint at,
                           uint skipped) {
  KEEP_LOOP for (; at < candidates.count; at++) {
    if (tread_may_meet_field(fields, candidate_field(fields, candidates, at), tread, body,
                             parameters.tick_seconds) &&
        skipped-- == 0) {
      break;
    }
  }
  return at;
}

void cast_wheel(uint slot, uint wheel, bool is_last) {
  Fields fields = fields_of(standings[slot].world);
  Body body = bodies[slot];
  Tread tread = tread_of(slot, wheel);
  Candidates candidates = tread_candidates(fields, tread, body);
  uint at = next_field_near_wheel(fields, candidates, tread, body, 0, gl_WorkGroupID.z);
  // The loop repeats only if field/solid_cull.comp rounded differently, and counted one field too
  // few.
  KEEP_LOOP while (at < candidates.count) {
    FootingKeys keys =
        footing_on_field(fields, candidates, at, models[tags[slot].model].wheels[wheel], tread,
                         body, is_last, parameters.tick_seconds);
    footing_offer(slot, wheel, keys, IS_ON_FIELDS | IS_PAIRED | IS_JOINED);
    at = next_field_near_wheel(fields, candidates, tread, body, at + 1, gl_NumWorkGroups.z - 1);
  }
}

void main() {
  FOR_SHARE(at, counters.solid_lists[SOLID_LIST_WHEELS].count * SOLID_WHEEL_LANES) {
    uint slot = SOLID_LIST_ITEM(SOLID_LIST_WHEELS, at / SOLID_WHEEL_LANES);
    uint cast_number = gl_WorkGroupID.y * SOLID_WHEEL_LANES + at % SOLID_WHEEL_LANES;
    if (cast_number / 2 < models[tags[slot].model].wheel_count) {
      cast_wheel(slot, cast_number / 2, cast_number % 2 != 0);
    }
  }
}
