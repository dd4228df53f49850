#version 460
// Reads pairs. Casts each wheel or hover engine of a vehicle at the pair's other body, unless that
// body is a level, and keeps the highest wheel contact. Also flags an overturned vehicle that the
// other body carries. An invocation handles one pair.
#include "shaders/store.glsl"

#include "shaders/collide/narrow.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/debris.glsl"
#include "shaders/collide/distance.glsl"
#include "shaders/collide/wheel_pairs.glsl"
#include "shaders/tread_search.h"

layout(local_size_x = LIST_GROUP) in;

TreadHit cast_at_shape(Tread tread, Figure shape) {
  bool is_exact = shape.form == FORM_BOX && tread.radius > 0;
  TreadSearch search = tread_search_begin(tread);
  if (is_exact) {
    tread.hub -= shape.swept.center;
    search.best = tread_cast_box(tread_in_axes(tread, shape.swept.axes), shape.swept.extent);
  }
  KEEP_LOOP while (!is_exact && search.stage != SEARCH_DONE) {
    Reading reading = figure_read(shape, tread_search_point(search, tread));
    tread_search_advance(search, tread, shape.form != FORM_MESH, reading.distance, reading.normal);
  }
  return search.best;
}

// A hover engine's ray is a tread with no size.
Tread engine_tread(uint slot, uint number, Axes axes) {
  FootingRay ray = engine_ray(tags[slot].model, number);
  return Tread(axes, axes_to_world(axes, ray.start), 0, 0, ray.span, 0, 0);
}

bool is_near_hull(Tread tread, Swept hull) {
  Box bounds = tread_bounds(tread);
  vec3 center = tread.hub + axes_to_world(tread.axes, bounds.center) - hull.center;
  return read_rounded_box(hull.extent, 0, center * hull.axes).distance < length(bounds.extent);
}

void cast_at_body(uint slot, uint other) {
  Axes axes = quat_axes(bodies[slot].orientation);
  Figure shape = figure_of(other, bodies[slot].position);
  uint count = wheels_may_meet(slot, other) ? footing_count(slot, other) : 0;
  bool hovers = solids[slot].role == ROLE_HOVER;
  uint casts_each = hovers || is_debris(other, slot) ? 1 : 2;
  bool stands = false;
  KEEP_LOOP for (uint at = 0; at < count * casts_each; at++) {
    uint number = at / casts_each;
    bool is_last = at % casts_each == casts_each - 1;
    Tread tread;
    if (hovers) {
      tread = tread_moved(engine_tread(slot, number, axes), engine_lead(slot, other));
    } else {
      vec3 travel = lead_past_body(slot, models[tags[slot].model].wheels[number], other);
      tread = tread_moved(tread_of(slot, number), travel * (casts_each == 1 ? 0.5 : float(is_last)));
    }
    if (!is_near_hull(tread, shape.swept)) {
      continue;
    }
    uint64_t key = tread_key(tread, cast_at_shape(tread, shape), axes, standings[other].index);
    if (key != FOOTING_NONE && !hovers && casts_each == 1) {
      debris_offer(slot, number, key, other);
    } else {
      footing_offer(slot, number, footing_keys_of(key, is_last), 0);
    }
    stands = stands || (key != FOOTING_NONE && !hovers);
  }
  if (stands) {
    atomicOr(standings[slot].flags, IS_JOINED | IS_ON_BODY);
    join_solver(other);
    if (solids[other].role != ROLE_STATIC) {
      atomicOr(standings[other].flags, IS_RIDDEN);
    }
  }
}

void mark_if_carried(uint slot, uint other) {
  Body body = bodies[slot];
  Body deck = bodies[other];
  vec3 under = deck.velocity +
               cross(deck.angular_velocity, position_difference(body.position, deck.position));
  if (vehicle_is_overturned(slot) && lies_still(body.velocity - under) && !is_debris(other, slot)) {
    atomicOr(standings[slot].flags, IS_CARRIED);
  }
}

void main() {
  FOR_LISTED(at, LIST_WHEEL_PAIRS) {
    uint pair = list_item(LIST_WHEEL_PAIRS, at);
    uvec2 slots = uvec2(pairs[pair].a, pairs[pair].b);
    KEEP_LOOP for (int side = 2; side > 0; side--) {
      if (solids[slots.x].role >= ROLE_WHEELED) {
        cast_at_body(slots.x, slots.y);
        mark_if_carried(slots.x, slots.y);
      }
      slots = slots.yx;
    }
  }
}
