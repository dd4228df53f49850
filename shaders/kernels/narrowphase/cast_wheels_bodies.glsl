// Reads pairs. Casts each wheel or hover engine of a vehicle at the pair's other body, unless that
// body is a level, and keeps the highest wheel contact. Also flags an overturned vehicle that the
// other body carries. An invocation handles one pair.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/narrowphase/wheel_debris.glsl"
#include "shaders/kernels/common/shape_distance.glsl"
#include "shaders/kernels/broadphase/wheel_pairs.glsl"
#include "shaders/physics/collision/tread_search.h"

layout(local_size_x = LIST_GROUP) in;

TreadHit cast_at_shape(Tread tread, ShapeInstance shape) {
  bool is_exact = instance_has(shape, TRAIT_FILLS_HULL) && tread.radius > 0;
  TreadSearch search = tread_search_begin(tread);
  if (is_exact) {
    tread.hub -= shape.swept.center;
    search.best = tread_cast_box(tread_in_axes(tread, shape.swept.axes), shape.swept.extent);
  }
  KEEP_LOOP while (!is_exact && search.stage != SEARCH_DONE) {
    DistanceSample reading = shape_distance(shape, tread_search_point(search, tread));
    tread_search_advance(search, tread, !instance_has(shape, TRAIT_PARTICLES), reading.distance,
                         reading.normal);
  }
  return search.best;
}

// A hover engine's ray is a tread with no size.
Tread engine_tread(uint slot, uint number, Axes axes) {
  SuspensionRay ray = engine_ray(slot_model(slot), number);
  return Tread(axes, axes_to_world(axes, ray.start), 0, 0, ray.span, 0, 0);
}

bool is_near_hull(Tread tread, SweptBox hull) {
  Box bounds = tread_bounds(tread);
  vec3 center = tread.hub + axes_to_world(tread.axes, bounds.center) - hull.center;
  return rounded_box_distance(hull.extent, 0, center * hull.axes).distance < length(bounds.extent);
}

// The highest hit on any child that is near.
TreadHit cast_at_children(Tread tread, ShapeInstance shape) {
  Box bounds = tread_bounds(tread);
  PlacedShape around = placed_rounded_box(SHAPE_BOX, bounds.extent, 0, tread.axes,
                                          tread.hub + axes_to_world(tread.axes, bounds.center));
  ChildWalk walk = placed_walk_begin(placed_of(shape), around, vec3(0), 0);
  TreadHit best = tread_hit_none(tread);
  KEEP_LOOP while (child_walk_next(geometry_of(shape), walk)) {
    ShapeInstance child = child_instance(shape, walk.child);
    if (is_near_hull(tread, child.swept)) {
      TreadHit hit = cast_at_shape(tread, child);
      if (hit.height > best.height) {
        best = hit;
      }
    }
  }
  return best;
}

void cast_at_body(uint slot, uint other) {
  Axes axes = quat_axes(bodies[slot].orientation);
  ShapeInstance shape = shape_instance_of(other, bodies[slot].position);
  uint count = wheels_may_hit(slot, other) ? wheel_contact_count(slot, other) : 0;
  bool hovers = slot_has_trait(slot, CONTROLLER_HAS_ENGINES);
  uint casts_each = hovers || is_debris(other, slot) ? 1 : 2;
  bool stands = false;
  KEEP_LOOP for (uint at = 0; at < count * casts_each; at++) {
    uint number = at / casts_each;
    bool is_last = at % casts_each == casts_each - 1;
    Tread tread;
    if (hovers) {
      tread = tread_moved(engine_tread(slot, number, axes), engine_travel_past_body(slot, other));
    } else {
      vec3 travel = wheel_travel_past_body(slot, models[slot_model(slot)].wheels[number], other);
      tread =
          tread_moved(tread_of(slot, number), travel * (casts_each == 1 ? 0.5 : float(is_last)));
    }
    if (!is_near_hull(tread, shape.swept)) {
      continue;
    }
    TreadHit hit =
        KERNEL_IS_EXTENDED ? cast_at_children(tread, shape) : cast_at_shape(tread, shape);
    uint64_t key = tread_key(tread, hit, axes, tick_states[other].index);
    if (hovers) {
      engine_contact_add(slot, number, key);
    } else if (key != WHEEL_CONTACT_NONE && casts_each == 1) {
      debris_add(slot, number, key, other);
    } else {
      wheel_contact_add(slot, number, wheel_contact_keys_of(key, is_last), 0);
    }
    stands = stands || (key != WHEEL_CONTACT_NONE && !hovers);
  }
  if (stands) {
    atomicOr(tick_states[slot].flags, TICK_IN_SOLVER | TICK_ON_BODY);
    join_solver(other);
    if (slot_is_dynamic(other)) {
      atomicOr(tick_states[other].flags, TICK_SUPPORTS_WHEEL);
    }
  }
}

void mark_if_carried(uint slot, uint other) {
  BodyState body = bodies[slot];
  BodyState deck = bodies[other];
  vec3 under = deck.velocity +
               cross(deck.angular_velocity, position_difference(body.position, deck.position));
  if (vehicle_is_overturned(slot) && lies_still(body.velocity - under) && !is_debris(other, slot)) {
    atomicOr(tick_states[slot].flags, TICK_CARRIED);
  }
}

void main() {
  FOR_LISTED(at, LIST_WHEEL_PAIRS) {
    uint pair = list_item(LIST_WHEEL_PAIRS, at);
    uvec2 slots = uvec2(pairs[pair].a, pairs[pair].b);
    KEEP_LOOP for (int side = 2; side > 0; side--) {
      if (slot_has_trait(slots.x, CONTROLLER_HAS_WHEELS | CONTROLLER_HAS_ENGINES) &&
          shape_has(body_properties[slots.y].shape_type, TRAIT_EXTENDED) == KERNEL_IS_EXTENDED) {
        cast_at_body(slots.x, slots.y);
        mark_if_carried(slots.x, slots.y);
      }
      slots = slots.yx;
    }
  }
}
