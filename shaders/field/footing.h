// Where a wheel stands on a world's solid fields.
#ifndef JOUNCE_SHADERS_FIELD_FOOTING_H
#define JOUNCE_SHADERS_FIELD_FOOTING_H

#include "shaders/collide/footing.h"
#include "shaders/field/field.h"
#include "shaders/tread_search.h"

// A field as something to stand on: a body that nothing can push, centred on the vehicle's centre
// of mass, and `elapsed` seconds into the tick.
SHARED Rigid field_support(Fields fields, uint32_t number, Position center, float elapsed) {
  Rigid support = rigid_static();
  Vec3 spin = FIELD(fields, number).angular_velocity;
  support.angular_velocity = spin;
  support.velocity =
      v3_add(FIELD(fields, number).velocity,
             v3_cross(spin, position_difference(center, FIELD(fields, number).position)));
  // That point of the field goes round on an arc.
  Vec3 swerve = v3_cross(spin, v3_sub(support.velocity, FIELD(fields, number).velocity));
  support.center = v3_scale(v3_add_scaled(support.velocity, swerve, 0.5f * elapsed), elapsed);
  support.velocity = v3_add_scaled(support.velocity, swerve, elapsed);
  support.orientation = quat_turn(support.orientation, v3_scale(spin, elapsed));
  return support;
}

// How far a wheel moves past a field in a tick.
SHARED Vec3 lead_past_field(Fields fields, uint32_t number, WheelModel wheel, Body body,
                            float tick_seconds) {
  Vec3 velocity = rigid_velocity_at(field_support(fields, number, body.position, 0.0f),
                                    quat_rotate(body.orientation, wheel.hub));
  return wheel_lead(wheel, body, velocity, tick_seconds);
}

// The road that a wheel found on a field, which has carried it along since.
SHARED Surface field_road(Fields fields, WheelModel wheel, FootingKeys keys, Body body,
                          Rigid support, float tick_seconds) {
  Vec3 lead =
      lead_past_field(fields, footing_index(keys.last) - FOOTING_FIELDS, wheel, body, tick_seconds);
  return road_carried(footing_road(wheel, keys, quat_axes(body.orientation), lead), v3_all(0.0f),
                      support.center, support.orientation);
}

// `tread` is the wheel at the start of the tick. Each field is searched alone, so that a wall does
// not hide the floor beside it.
SHARED FootingKeys footing_on_fields(Fields fields, WheelModel wheel, Tread tread, Body body,
                                     float tick_seconds) {
  Axes axes = quat_axes(body.orientation);
  float reach = 2.0f * v3_length(tread_bounds(tread).extent);
  Position hub = position_move(body.position, tread.hub);
  Candidates candidates = candidates_at(fields, hub);
  FootingKeys keys = footing_keys_none();
  KEEP_LOOP for (uint32_t at = 0u; at < 2u * candidates.count; at++) {
    KEEP_LOOP while (at / 2u + 1u < candidates.count &&
                     field_is_no_obstacle(fields, candidate_field(fields, candidates, at / 2u), hub,
                                          body.velocity, tick_seconds, reach)) {
      at += 2u;
    }
    uint32_t number = candidate_field(fields, candidates, at / 2u);
    bool is_last = (at & 1u) != 0u;
    Vec3 lead = lead_past_field(fields, number, wheel, body, is_last ? tick_seconds : 0.0f);
    Tread moved = tread_moved(tread, lead);
    TreadSearch search = tread_search_begin(moved);
    bool is_near = FIELD(fields, number).solid != 0u;
    KEEP_LOOP while (is_near && search.stage != SEARCH_DONE) {
      Position place = position_move(body.position, tread_search_point(search, moved));
      Gap gap = field_sample(fields, number, place).gap;
      is_near = fabsf(gap.clearance) < reach;
      tread_search_advance(REF(search), moved, false, gap.clearance, gap.normal);
      // A field that is out of the first cast's reach by the whole lead needs no last cast.
      bool is_far = fabsf(gap.clearance) >
                    reach + v3_length(lead_past_field(fields, number, wheel, body, tick_seconds));
      at |= is_far && search.stage <= SEARCH_AXLE ? 1u : 0u;
    }
    uint64_t key = tread_key(tread, search.best, axes, at / 2u);
    keys = footing_keys_highest(keys, footing_keys_of(key, is_last));
  }
  // Ties went by the order of the candidates, since a place in the table depends on other worlds.
  if (keys.last != FOOTING_NONE) {
    uint32_t winner = footing_index(keys.last);
    keys.last += FOOTING_FIELDS + candidate_field(fields, candidates, winner) - winner;
  }
  return keys;
}

#endif
