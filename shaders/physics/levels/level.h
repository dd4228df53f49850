// A level relative to one position: in the level's axes and in metres, with that position at zero.
// Whole metres are subtracted first, so a level loses no precision far from its centre.
#ifndef JOUNCE_SHADERS_PHYSICS_LEVELS_LEVEL_H
#define JOUNCE_SHADERS_PHYSICS_LEVELS_LEVEL_H

#include "shaders/physics/math/matrix.h"
#include "shaders/physics/math/position.h"
#include "shaders/physics/records/level_layout.h"

// m. A point this far outside a triangle still hits it, so nothing slips between neighbours.
#define LEVEL_SEAM 0.0002f

STRUCT(Level) {
#ifndef VULKAN
  const uint32_t *shapes; // the caller sets it
#endif
  Matrix axes; // from the level's to the world's
  Vec3 whole;
  Vec3 part;
  float scale;
  uint32_t first_word;
  uint32_t triangles; // the first word of the triangles
  uint32_t materials; // the first word of the materials, or `first_word` if it has none
  // The run of nodes to traverse, renumbered from 0. A traversal can start at any node.
  uint32_t first_node;
  uint32_t node_count;
};

#ifdef VULKAN
#define LEVEL_WORD(level, index) shape_pool[index]
#else
#define LEVEL_WORD(level, index) (level).shapes[index]
#endif

STRUCT(Triangle) {
  Vec3 a;
  Vec3 b;
  Vec3 c;
};

SHARED Level level_seen_from(Position center, Quat orientation, SdfRef grid, Position origin) {
  Level level;
#ifndef VULKAN
  level.shapes = NULL;
#endif
  level.axes = matrix_of(orientation);
  level.whole = matrix_to_local(level.axes, position_whole_metres(origin, center));
  level.part = matrix_to_local(level.axes, v3_sub(origin.offset, center.offset));
  level.scale = grid.voxel_size;
  level.first_word = grid.first_word;
  level.triangles = grid.first_word + grid.cluster_size * NODE_WORDS;
  level.materials = grid.first_word + grid.sides;
  level.first_node = 0u;
  level.node_count = grid.cluster_size;
  return level;
}

SHARED Vec3 level_point(Level level, uint32_t word) {
  Vec3 own = v3(float_of_bits(LEVEL_WORD(level, word)), float_of_bits(LEVEL_WORD(level, word + 1u)),
                float_of_bits(LEVEL_WORD(level, word + 2u)));
  EXACT Vec3 point = v3_sub(v3_sub(v3_scale(own, level.scale), level.whole), level.part);
  return point;
}

SHARED LevelNode level_node(Level level, uint32_t number) {
  uint32_t word = level.first_word + (level.first_node + number) * NODE_WORDS;
  LevelNode node = {level_point(level, word), level_point(level, word + 3u),
                    LEVEL_WORD(level, word + 6u) - level.first_node, LEVEL_WORD(level, word + 7u)};
  return node;
}

SHARED uint32_t triangle_word(Level level, uint32_t number) {
  return level.triangles + number * TRIANGLE_WORDS;
}

SHARED Triangle level_triangle(Level level, uint32_t number) {
  uint32_t word = triangle_word(level, number);
  Triangle t = {level_point(level, word), level_point(level, word + 3u),
                level_point(level, word + 6u)};
  return t;
}

// Triangles are two-sided, so the normal's sign has no meaning.
SHARED Vec3 triangle_unit_normal(Triangle t) {
  return v3_unit(v3_cross(v3_sub(t.b, t.a), v3_sub(t.c, t.a)));
}

// How far a point is to the inside of the edge from one corner to the next.
SHARED float edge_depth(Vec3 from, Vec3 to, Vec3 normal, Vec3 point) {
  return v3_dot(v3_cross(v3_unit(v3_sub(to, from)), v3_sub(point, from)), normal);
}

// Whether a point projects into the triangle, or within `seam` of it.
SHARED bool triangle_contains_projection(Triangle t, Vec3 normal, Vec3 point, float seam) {
  Vec3 inside = v3(edge_depth(t.a, t.b, normal, point), edge_depth(t.b, t.c, normal, point),
                   edge_depth(t.c, t.a, normal, point));
  // The second test cuts off the long spike that the seams make at a sliver's tip.
  Vec3 beyond = v3_max(v3_sub(v3_min(t.a, v3_min(t.b, t.c)), point),
                       v3_sub(point, v3_max(t.a, v3_max(t.b, t.c))));
  return v3_max_component(v3_negate(inside)) <= seam &&
         v3_max_component(beyond) <= fabsf(v3_dot(v3_sub(point, t.a), normal)) + seam;
}

// Whether a sphere that moves from `start` by up to `max_distance` times `direction` may touch the
// node.
SHARED bool node_overlaps_path(LevelNode node, Vec3 start, Vec3 direction, float max_distance,
                               float radius) {
  Vec3 inverse =
      v3(finite_inverse(direction.x), finite_inverse(direction.y), finite_inverse(direction.z));
  Vec3 one = v3_mul(v3_sub(v3_sub(node.low, v3_all(radius)), start), inverse);
  Vec3 other = v3_mul(v3_sub(v3_add(node.high, v3_all(radius)), start), inverse);
  return max_float(v3_max_component(v3_min(one, other)), 0.0f) <=
         min_float(-v3_max_component(v3_negate(v3_max(one, other))), max_distance);
}

STRUCT(LevelHit) {
  Vec3 normal; // faces the ray
  float distance;
};

#ifdef VULKAN
// A ray that visits more nodes gives up with the nearest hit so far, and sets the flag below. Its
// kernel then casts the ray again against each run of the level's nodes.
#define RAYCAST_MAX_VISITS 1024u
bool level_walk_gave_up = false;
#endif

// The first hit of a short ray on the level. The distance is `max_distance` if the ray hits
// nothing. `direction` is a unit vector.
SHARED LevelHit level_raycast(Level level, Vec3 start, Vec3 direction, float max_distance) {
  LevelHit best = {v3_all(0.0f), max_distance};
#ifdef VULKAN
  uint visits = 0u;
#endif
  KEEP_LOOP for (uint32_t at = 0u; at < level.node_count;) {
#ifdef VULKAN
    if (visits++ == RAYCAST_MAX_VISITS) {
      level_walk_gave_up = true;
      break;
    }
#endif
    LevelNode node = level_node(level, at);
    bool overlaps = node_overlaps_path(node, start, direction, best.distance, LEVEL_SEAM);
    at = overlaps ? at + 1u : node.skip;
    KEEP_LOOP for (uint32_t i = 0u; overlaps && i < (node.content & NODE_COUNT_MASK); i++) {
      Triangle triangle = level_triangle(level, (node.content >> NODE_FIRST_SHIFT) + i);
      Vec3 normal = triangle_unit_normal(triangle);
      float rate = v3_dot(normal, direction);
      float along = v3_dot(normal, v3_sub(triangle.a, start)) / rate;
      if (along >= 0.0f && along < best.distance &&
          triangle_contains_projection(triangle, normal, v3_add_scaled(start, direction, along),
                                       LEVEL_SEAM)) {
        best.normal = v3_scale(normal, rate < 0.0f ? 1.0f : -1.0f);
        best.distance = along;
      }
    }
  }
  return best;
}

#endif
