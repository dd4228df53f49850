// The walls of levels, as a hover engine senses them: each is a cushion, as a field's wall is.
//
// An engine keeps one wall that faces along the car's X and one along its Z, which covers a corner.
// Each wall is packed in a key for atomicMin, so the smallest key is the nearest wall. From the top
// a key has 16 bits of clearance, 30 bits of normal in the car's axes, and 18 bits of the wall's
// speed along that normal.
#ifndef JOUNCE_SHADERS_PHYSICS_LEVELS_HOVER_WALLS_H
#define JOUNCE_SHADERS_PHYSICS_LEVELS_HOVER_WALLS_H

#include "shaders/physics/fields/field.h"
#include "shaders/physics/levels/level_wheel_cast.h"

#define WALLS_PER_ENGINE 2u
// Cosines from the car's up axis. A wall pushes in full while it faces further aside than the
// first, and not at all past the second, where it is a floor or a ceiling.
#define WALL_FULL_COSINE 0.5f
#define WALL_END_COSINE 0.7f
// A point is part of a surface that the engine already senses unless it stands this far in front of
// that surface's plane, as a share of the engine's clearance from the surface. So no wall pushes
// twice.
#define WALL_STANDOFF 0.25f

#define WALL_CLEARANCE_STEPS 65534.0f
#define WALL_NORMAL_STEPS 511.0f
#define WALL_SPEED_STEPS 128.0f // steps in 1 m/s
#define WALL_SPEED_ZERO 131072.0f

STRUCT(WallKeys) { uint64_t keys[WALLS_PER_ENGINE]; };

// Whether some of a box, given relative to the engine, stands clear of a surface that the engine
// already senses.
SHARED bool stands_clear(SurfaceGap sensed, Vec3 center, Vec3 extent) {
  return v3_dot(sensed.normal, center) + v3_dot(v3_abs(sensed.normal), extent) >
         (WALL_STANDOFF - 1.0f) * sensed.clearance;
}

SHARED Vec3 segment_nearest_zero(Vec3 from, Vec3 to) {
  Vec3 span = v3_sub(to, from);
  return v3_add_scaled(
      from, span,
      clamp_float(-v3_dot(from, span) / max_float(v3_dot(span, span), 1e-18f), 0.0f, 1.0f));
}

SHARED Vec3 shorter_of(Vec3 one, Vec3 other) {
  return v3_dot(one, one) < v3_dot(other, other) ? one : other;
}

SHARED Vec3 triangle_nearest_zero(Triangle t) {
  Vec3 normal = triangle_unit_normal(t);
  if (triangle_contains_projection(t, normal, v3_all(0.0f), LEVEL_SEAM)) {
    return v3_scale(normal, v3_dot(normal, t.a));
  }
  return shorter_of(segment_nearest_zero(t.a, t.b),
                    shorter_of(segment_nearest_zero(t.b, t.c), segment_nearest_zero(t.c, t.a)));
}

// The nearest wall within `reach` of zero that stands clear of two surfaces, in the level's axes.
SHARED SurfaceGap level_nearest_wall(Level level, Vec3 up, float reach, SurfaceGap under,
                                     SurfaceGap beside) {
  SurfaceGap best = {reach, v3_all(0.0f)};
  uint32_t at = 0u;
  KEEP_LOOP for (uint32_t visits = 0u; level_walk_continues(level, at, visits); visits++) {
    LevelNode node = level_node(level, at);
    Vec3 extent = v3_scale(v3_sub(node.high, node.low), 0.5f);
    Vec3 center = v3_add(node.low, extent);
    float least = v3_length(v3_max(v3_sub(v3_abs(center), extent), v3_all(0.0f)));
    float least_rise = fabsf(v3_dot(up, center)) - v3_dot(v3_abs(up), extent);
    bool may_be_nearer = least < best.clearance &&
                         least_rise < WALL_END_COSINE * (v3_length(center) + v3_length(extent)) &&
                         stands_clear(under, center, extent) &&
                         stands_clear(beside, center, extent);
    at = may_be_nearer ? at + 1u : node.skip;
    KEEP_LOOP for (uint32_t i = 0u; may_be_nearer && i < (node.content & NODE_COUNT_MASK); i++) {
      Triangle t = level_triangle(level, (node.content >> NODE_FIRST_SHIFT) + i);
      Vec3 point = triangle_nearest_zero(t);
      SurfaceGap gap = {v3_length(point), v3_negate(v3_unit(point))};
      if (gap.clearance < best.clearance && fabsf(v3_dot(gap.normal, up)) < WALL_END_COSINE &&
          fabsf(v3_dot(triangle_unit_normal(t), up)) < WALL_END_COSINE &&
          stands_clear(under, point, v3_all(0.0f)) && stands_clear(beside, point, v3_all(0.0f))) {
        best = gap;
      }
      visits++;
    }
  }
  return best.clearance < reach ? best : gap_none();
}

// What an engine's ray found, in the car's axes.
SHARED SurfaceGap floor_gap(SuspensionRay ray, uint64_t key) {
  Vec3 normal = wheel_contact_normal(key);
  SurfaceGap gap = {wheel_contact_fraction(key) * ray.span * normal.y, normal};
  return key != WHEEL_CONTACT_NONE ? gap : gap_none();
}

SHARED uint64_t wall_key(float fraction, Vec3 normal, float approach) {
  Vec3 steps = v3_scale(v3_add(normal, v3_all(1.0f)), WALL_NORMAL_STEPS);
  float speed = clamp_float(approach, -2.0f * MAX_SPEED, 2.0f * MAX_SPEED);
  return TO_UINT64(roundf(clamp_float(fraction, 0.0f, 1.0f) * WALL_CLEARANCE_STEPS)) << 48 |
         TO_UINT64(TO_UINT(roundf(steps.x)) << 20 | TO_UINT(roundf(steps.y)) << 10 |
                   TO_UINT(roundf(steps.z)))
             << 18 |
         TO_UINT(roundf(speed * WALL_SPEED_STEPS + WALL_SPEED_ZERO));
}

// In the car's axes.
SHARED SurfaceGap wall_gap(uint64_t key, float reach) {
  uint32_t bits = TO_UINT(key >> 18);
  Vec3 steps =
      v3(TO_FLOAT(bits >> 20 & 1023u), TO_FLOAT(bits >> 10 & 1023u), TO_FLOAT(bits & 1023u));
  SurfaceGap gap = {reach * TO_FLOAT(TO_UINT(key >> 48)) / WALL_CLEARANCE_STEPS,
                    v3_unit(v3_sub(steps, v3_all(WALL_NORMAL_STEPS)))};
  return key != WHEEL_CONTACT_NONE ? gap : gap_none();
}

// The level is relative to the car's centre of mass, and has `velocity` at the engine. `floor_key`
// is the engine's contact key on this level.
SHARED WallKeys engine_find_walls(Level level, SuspensionRay ray, uint64_t floor_key, Matrix axes,
                                  Vec3 velocity) {
  level.part = v3_add(level.part, matrix_to_local(level.axes, matrix_to_world(axes, ray.start)));
  SurfaceGap under = floor_gap(ray, floor_key);
  under.normal = matrix_to_local(level.axes, matrix_to_world(axes, under.normal));
  WallKeys walls = {{WHEEL_CONTACT_NONE, WHEEL_CONTACT_NONE}};
  SurfaceGap wall = gap_none();
  KEEP_LOOP for (uint32_t left = WALLS_PER_ENGINE; left > 0u;) {
    wall = level_nearest_wall(level, matrix_to_local(level.axes, matrix_up(axes)), ray.span, under,
                              wall);
    Vec3 outward = matrix_to_world(level.axes, wall.normal);
    Vec3 normal = matrix_to_local(axes, outward);
    bool exists = wall.clearance < CUSHION_NONE;
    uint64_t key = exists ? wall_key(wall.clearance / ray.span, normal, v3_dot(outward, velocity))
                          : WHEEL_CONTACT_NONE;
    // The second wall takes whichever key the first wall left free.
    bool faces_x = left == WALLS_PER_ENGINE ? fabsf(normal.x) > fabsf(normal.z)
                                            : walls.keys[0] == WHEEL_CONTACT_NONE;
    walls.keys[0] = faces_x ? key : walls.keys[0];
    walls.keys[1] = faces_x ? walls.keys[1] : key;
    left = exists ? left - 1u : 0u;
  }
  return walls;
}

// Adds the nearest walls of all levels to an engine's cushions. `floor_key` is the engine's nearest
// contact key.
SHARED void engine_sample_walls(INOUT(EngineSample) sense, WallKeys walls, SuspensionRay ray,
                                uint64_t floor_key, Axes axes) {
  SurfaceGap under = floor_gap(ray, floor_key);
  SurfaceGap nearer = gap_none();
  UNROLL for (uint32_t i = 0u; i < WALLS_PER_ENGINE; i++) {
    uint64_t key = (walls.keys[0] < walls.keys[1]) == (i == 0u) ? walls.keys[0] : walls.keys[1];
    SurfaceGap wall = wall_gap(key, ray.span);
    Vec3 point = v3_scale(wall.normal, -wall.clearance);
    if (key != WHEEL_CONTACT_NONE && stands_clear(under, point, v3_all(0.0f)) &&
        stands_clear(nearer, point, v3_all(0.0f))) {
      float aside = (WALL_END_COSINE - fabsf(wall.normal.y)) / (WALL_END_COSINE - WALL_FULL_COSINE);
      Cushion cushion = {axes_to_world(axes, wall.normal), wall.clearance,
                         (TO_FLOAT(TO_UINT(key) & 0x3ffffu) - WALL_SPEED_ZERO) / WALL_SPEED_STEPS,
                         ray.span, clamp_float(aside, 0.0f, 1.0f)};
      engine_sample_offer(sense, cushion);
      nearer = wall;
    }
  }
}

#endif
