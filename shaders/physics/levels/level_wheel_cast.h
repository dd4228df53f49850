// Casts a wheel or a hover engine at a level. The Level must be relative to the vehicle's centre of
// mass.
#ifndef JOUNCE_SHADERS_PHYSICS_LEVELS_LEVEL_WHEEL_CAST_H
#define JOUNCE_SHADERS_PHYSICS_LEVELS_LEVEL_WHEEL_CAST_H

#include "shaders/physics/collision/wheel_contact.h"
#include "shaders/physics/levels/level.h"

// The most nodes and triangles that one traversal visits on the device. A run of nodes in
// kernels/levels/level_midphase.comp has fewer.
#define WALK_MAX_VISITS 1500u
// m. A node is passed over unless it could lift the wheel by this much.
#define CAST_MIN_GAIN 0.0002f
// A ridge that points further down than this, as a cosine, is the underside of something.
#define RIDGE_UNDERSIDE (-0.2f)

// A traversal gives up as level_raycast does, and its kernel then repeats it for each run of nodes.
SHARED bool level_walk_continues(Level level, uint32_t at, uint32_t visits) {
#ifdef VULKAN
  bool gives_up = at < level.node_count && visits >= WALK_MAX_VISITS;
  level_walk_gave_up = level_walk_gave_up || gives_up;
  return at < level.node_count && !gives_up;
#else
  return (void)visits, at < level.node_count;
#endif
}

// `axes` are the car's, and `travel` is how far the car moves past the level in half a tick.
SHARED uint64_t engine_cast_level(Level level, uint32_t index, SuspensionRay ray, Matrix axes,
                                  Vec3 travel) {
  Vec3 start = v3_add(matrix_to_world(axes, ray.start), travel);
  LevelHit hit = level_raycast(level, matrix_to_local(level.axes, start),
                               matrix_to_local(level.axes, v3_negate(matrix_up(axes))), ray.span);
  Vec3 normal = matrix_to_local(axes, matrix_to_world(level.axes, hit.normal));
  if (hit.distance < ray.span && normal.y > WHEEL_MIN_COSINE) {
    return wheel_contact_key(hit.distance / ray.span, normal, index);
  }
  return WHEEL_CONTACT_NONE;
}

// Whether anything in the node could hold the wheel above `height`. The tread is in the level's
// axes.
SHARED bool node_may_lift(LevelNode node, Tread tread, float height) {
  Box bounds = tread_bounds(tread);
  Vec3 extent = v3_scale(v3_sub(node.high, node.low), 0.5f);
  Vec3 center = v3_add(node.low, extent);
  Axes sizes = {v3_abs(tread.axes.x), v3_abs(tread.axes.y), v3_abs(tread.axes.z)};
  Vec3 apart = v3_sub(center, v3_add(tread.hub, axes_to_world(tread.axes, bounds.center)));
  Vec3 local = tread_local(tread, center);
  Vec3 reach = axes_to_local(sizes, extent);
  Vec3 nearest = v3_max(v3_sub(v3_abs(v3_sub(local, bounds.center)), reach), v3_all(0.0f));
  float max_lift = local.y + reach.y + tread_rim_depth(tread, nearest.z) - TREAD_CROWN * nearest.x;
  return v3_is_at_most(v3_abs(apart), v3_add(extent, axes_to_world(sizes, bounds.extent))) &&
         v3_is_at_most(nearest, bounds.extent) && max_lift > height + CAST_MIN_GAIN;
}

// A bit for each edge of a triangle that a wheel may stand on: the ridges that do not point down.
SHARED uint32_t level_edges(Level level, uint32_t triangle, Vec3 up) {
  uint32_t first = triangle_word(level, triangle) + TRIANGLE_WORDS - RIDGES_PER_TRIANGLE;
  uint32_t edges = 0u;
  UNROLL for (uint32_t i = 0u; i < 3u; i++) {
    uint32_t ridge = LEVEL_WORD(level, first + i);
    edges |= ridge != 0u && v3_dot(ridge_direction(ridge), up) > RIDGE_UNDERSIDE ? 1u << i : 0u;
  }
  return edges;
}

// The tread is in world axes.
SHARED TreadHit tread_cast_level(Tread tread, Level level) {
  tread = tread_in_axes(tread, level.axes);
  TreadHit best = tread_hit_none(tread);
  uint32_t at = 0u;
  KEEP_LOOP for (uint32_t visits = 0u; level_walk_continues(level, at, visits);) {
    // The inner loop finds the next leaf, so that invocations test their triangles together.
    uint32_t content = 0u;
    KEEP_LOOP for (; (content & NODE_COUNT_MASK) == 0u && level_walk_continues(level, at, visits);
                   visits++) {
      LevelNode node = level_node(level, at);
      bool overlaps = node_may_lift(node, tread, best.height);
      at = overlaps ? at + 1u : node.skip;
      content = overlaps ? node.content : 0u;
    }
    KEEP_LOOP for (uint32_t i = 0u; i < (content & NODE_COUNT_MASK); i++) {
      uint32_t number = (content >> NODE_FIRST_SHIFT) + i;
      Triangle t = level_triangle(level, number);
      tread_cast_triangle(tread, REF(best), t.a, t.b, t.c,
                          level_edges(level, number, tread.axes.y));
      visits++;
    }
  }
  return best;
}

// `tread` is the wheel at the start of the tick, `axes` are the vehicle's, and `travel` is how far
// the wheel moves past the level in the tick.
SHARED WheelContactKeys wheel_cast_level(Level level, uint32_t index, Tread tread, Axes axes,
                                         Vec3 travel) {
  WheelContactKeys keys = wheel_contact_keys_none();
  KEEP_LOOP for (uint32_t end = 0u; end < 2u; end++) {
    TreadHit hit = tread_cast_level(tread_moved(tread, v3_scale(travel, TO_FLOAT(end))), level);
    keys = wheel_contact_keys_highest(
        keys, wheel_contact_keys_of(tread_key(tread, hit, axes, index), end == 1u));
  }
  return keys;
}

#endif
