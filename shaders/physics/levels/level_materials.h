// The materials of a level's triangles. Points are in the level's axes.
#ifndef JOUNCE_SHADERS_PHYSICS_LEVELS_LEVEL_MATERIALS_H
#define JOUNCE_SHADERS_PHYSICS_LEVELS_LEVEL_MATERIALS_H

#include "shaders/physics/levels/level.h"
#include "shaders/physics/records/convex_layout.h"

#define NO_MATERIAL 0xffffffffu
// A search that has visited this many nodes keeps the nearest triangle so far.
#define MATERIAL_MAX_VISITS 512u
// m. How far from a contact its triangle or child is looked for.
#define MATERIAL_REACH 0.05f

SHARED bool level_has_materials(Level level) { return level.materials != level.first_word; }

SHARED uint32_t level_triangle_material(Level level, uint32_t triangle) {
  uint32_t four = LEVEL_WORD(level, level.materials + 2u * LEVEL_MATERIALS + triangle / 4u);
  return four >> 8u * (triangle % 4u) & 255u;
}

// `number` may be NO_MATERIAL.
SHARED Material level_material(Level level, uint32_t number) {
  Material material = {-1.0f, -1.0f};
  if (number != NO_MATERIAL) {
    material.friction = float_of_bits(LEVEL_WORD(level, level.materials + 2u * number));
    material.restitution = float_of_bits(LEVEL_WORD(level, level.materials + 2u * number + 1u));
  }
  return material;
}

// A part's own values, or else its body's.
SHARED Material material_or(Material own, float friction, float restitution) {
  Material material = {own.friction < 0.0f ? friction : own.friction,
                       own.restitution < 0.0f ? restitution : own.restitution};
  return material;
}

SHARED float triangle_distance(Triangle t, Vec3 point) {
  Vec3 normal = triangle_unit_normal(t);
  Vec3 edges = v3(segment_distance(t.a, t.b, point), segment_distance(t.b, t.c, point),
                  segment_distance(t.c, t.a, point));
  return triangle_contains_projection(t, normal, point, 0.0f)
             ? fabsf(v3_dot(normal, v3_sub(point, t.a)))
             : v3_min_component(edges);
}

// That of the nearest triangle within `reach`, or NO_MATERIAL.
SHARED uint32_t level_material_at(Level level, Vec3 point, float reach) {
  uint32_t material = NO_MATERIAL;
  uint32_t end = level_has_materials(level) ? level.node_count : 0u;
  KEEP_LOOP for (uint32_t at = 0u, visits = 0u; at < end && visits < MATERIAL_MAX_VISITS;
                 visits++) {
    LevelNode node = level_node(level, at);
    bool is_near = v3_length(v3_sub(point, v3_clamp(point, node.low, node.high))) < reach;
    at = is_near ? at + 1u : node.skip;
    KEEP_LOOP for (uint32_t i = 0u; is_near && i < (node.content & NODE_COUNT_MASK); i++) {
      uint32_t triangle = (node.content >> NODE_FIRST_SHIFT) + i;
      float gap = triangle_distance(level_triangle(level, triangle), point);
      material = gap < reach ? level_triangle_material(level, triangle) : material;
      reach = min_float(reach, gap);
    }
  }
  return material;
}

#endif
