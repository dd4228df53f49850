// Where a wheel stands on a world's solid fields.
#ifndef JOUNCE_SHADERS_PHYSICS_FIELDS_FIELD_WHEEL_CONTACT_H
#define JOUNCE_SHADERS_PHYSICS_FIELDS_FIELD_WHEEL_CONTACT_H

#include "shaders/physics/collision/tread_search.h"
#include "shaders/physics/collision/wheel_contact.h"
#include "shaders/physics/fields/field.h"

// A field as a kinematic body for a wheel to stand on, centred on the vehicle's centre of mass,
// `elapsed` seconds into the tick.
SHARED RigidBody field_support(Fields fields, uint32_t number, Position center, float elapsed) {
  RigidBody support = rigid_static();
  Vec3 spin = FIELD(fields, number).angular_velocity;
  support.angular_velocity = spin;
  support.velocity =
      v3_add(FIELD(fields, number).velocity,
             v3_cross(spin, position_difference(center, FIELD(fields, number).position)));
  // That point of the field goes round on an arc.
  Vec3 acceleration = v3_cross(spin, v3_sub(support.velocity, FIELD(fields, number).velocity));
  support.center = v3_scale(v3_add_scaled(support.velocity, acceleration, 0.5f * elapsed), elapsed);
  support.velocity = v3_add_scaled(support.velocity, acceleration, elapsed);
  support.orientation = quat_turn(support.orientation, v3_scale(spin, elapsed));
  return support;
}

// How far a wheel moves past a field in a tick.
SHARED Vec3 lead_past_field(Fields fields, uint32_t number, WheelModel wheel, BodyState body,
                            float tick_seconds) {
  Vec3 velocity = rigid_velocity_at(field_support(fields, number, body.position, 0.0f),
                                    quat_rotate(body.orientation, wheel.hub));
  return wheel_hub_travel(wheel, body, velocity, tick_seconds);
}

// The road plane that a wheel found on a field, moved with the field since the start of the tick.
SHARED Surface field_road(Fields fields, WheelModel wheel, WheelContactKeys keys, BodyState body,
                          RigidBody support, float tick_seconds) {
  Vec3 lead = lead_past_field(fields, wheel_contact_index(keys.last) - WHEEL_CONTACT_FIELDS, wheel,
                              body, tick_seconds);
  return road_transformed(wheel_contact_road(wheel, keys, quat_axes(body.orientation), lead),
                          v3_all(0.0f), support.center, support.orientation);
}

// Here and below, `tread` is the wheel at the start of the tick.
SHARED FieldCandidates tread_candidates(Fields fields, Tread tread, BodyState body) {
  return field_candidates_at(fields, position_move(body.position, tread.hub));
}

SHARED float tread_field_reach(Tread tread) { return 2.0f * v3_length(tread_bounds(tread).extent); }

SHARED bool tread_may_meet_field(Fields fields, uint32_t number, Tread tread, BodyState body,
                                 float tick_seconds) {
  return !field_is_no_obstacle(fields, number, position_move(body.position, tread.hub),
                               body.velocity, tick_seconds, tread_field_reach(tread));
}

// One cast at the candidate `at`. Each field is searched alone, so that a wall does not hide the
// floor beside it. The keys hold `at`, so that ties go by the order of the candidates: an index in
// the field table depends on other worlds.
SHARED WheelContactKeys wheel_cast_at_field(Fields fields, FieldCandidates candidates, uint32_t at,
                                            WheelModel wheel, Tread tread, BodyState body,
                                            bool is_last, float tick_seconds) {
  uint32_t number = candidate_field(fields, candidates, at);
  Vec3 lead = lead_past_field(fields, number, wheel, body, is_last ? tick_seconds : 0.0f);
  Tread moved = tread_moved(tread, lead);
  TreadSearch search = tread_search_begin(moved);
  KEEP_LOOP for (bool is_near = true; is_near && search.stage != SEARCH_DONE;) {
    Position position = position_move(body.position, tread_search_point(search, moved));
    SurfaceGap gap = field_sample(fields, number, position).gap;
    is_near = fabsf(gap.clearance) < tread_field_reach(tread);
    tread_search_advance(REF(search), moved, false, gap.clearance, gap.normal);
  }
  return wheel_contact_keys_of(tread_key(tread, search.best, quat_axes(body.orientation), at),
                               is_last);
}

// Replaces the candidate number in a wheel's winning key with that field's index in the table.
SHARED uint64_t wheel_key_resolve_field(Fields fields, FieldCandidates candidates, uint64_t key) {
  uint32_t winner = wheel_contact_index(key);
  return key == WHEEL_CONTACT_NONE
             ? key
             : key - winner + WHEEL_CONTACT_FIELDS + candidate_field(fields, candidates, winner);
}

#endif
