#version 460
// Reads the solid fields, and the wheeled vehicles that solid_field_cull.comp has listed. Writes
// where their wheels stand on the fields. An invocation makes one cast of one wheel at one field:
// its workgroup's y chooses four wheels, and its z one of the fields near each.
//
// A cast takes up to 89 samples, and a sample of a track up to 9 loop iterations for each of
// TRACK_MAX_SOLID_RUNS. That is 51,264 iterations, so two casts could pass lavapipe's cap.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/physics/fields/field_wheel_contact.h"
#include "shaders/kernels/fields/solid_field_lists.glsl"

layout(local_size_x = SOLID_GROUP) in;

// The first candidate from `at` on that the wheel may touch, after skipping `skipped` such
// candidates.
uint next_field_near_wheel(Fields fields, FieldCandidates candidates, Tread tread, BodyState body,
                           uint at, uint skipped) {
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
  Fields fields = world_fields(tick_states[slot].world);
  BodyState body = bodies[slot];
  Tread tread = tread_of(slot, wheel);
  FieldCandidates candidates = tread_candidates(fields, tread, body);
  uint at = next_field_near_wheel(fields, candidates, tread, body, 0, gl_WorkGroupID.z);
  // The loop repeats only if solid_field_cull.comp rounded differently, and counted one field too
  // few.
  KEEP_LOOP while (at < candidates.count) {
    WheelContactKeys keys =
        wheel_cast_at_field(fields, candidates, at, models[slot_model(slot)].wheels[wheel], tread,
                            body, is_last, parameters.tick_seconds);
    wheel_contact_add(slot, wheel, keys, TICK_ON_FIELDS | TICK_PAIRED | TICK_IN_SOLVER);
    at = next_field_near_wheel(fields, candidates, tread, body, at + 1, gl_NumWorkGroups.z - 1);
  }
}

void main() {
  FOR_GRID_STRIDE(at, counters.solid_lists[SOLID_LIST_WHEELS].count * SOLID_WHEEL_LANES) {
    uint slot = SOLID_LIST_ITEM(SOLID_LIST_WHEELS, at / SOLID_WHEEL_LANES);
    uint cast_number = gl_WorkGroupID.y * SOLID_WHEEL_LANES + at % SOLID_WHEEL_LANES;
    if (cast_number / 2 < models[slot_model(slot)].wheel_count) {
      cast_wheel(slot, cast_number / 2, cast_number % 2 != 0);
    }
  }
}
