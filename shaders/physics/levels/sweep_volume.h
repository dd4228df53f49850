// The oriented box that a body sweeps past a level in one tick, for culling BVH nodes and
// triangles.
#ifndef JOUNCE_SHADERS_PHYSICS_LEVELS_SWEEP_VOLUME_H
#define JOUNCE_SHADERS_PHYSICS_LEVELS_SWEEP_VOLUME_H

#include "shaders/physics/levels/level.h"

// A box in the level's axes, from the body's centre of mass.
STRUCT(SweepVolume) {
  Matrix axes;
  Vec3 center;
  Vec3 extent;
};

SHARED bool sweep_overlaps_node(SweepVolume sweep, LevelNode node) {
  Matrix sizes = matrix_abs(sweep.axes);
  Vec3 span = matrix_to_world(sizes, sweep.extent);
  // Only the part of the node that is near counts, which keeps the numbers small.
  Vec3 low = v3_max(v3_sub(node.low, sweep.center), v3_negate(span));
  Vec3 high = v3_min(v3_sub(node.high, sweep.center), span);
  return v3_is_at_most(low, high) &&
         v3_is_at_most(v3_sub(v3_abs(matrix_to_local(sweep.axes, v3_add(low, high))),
                              matrix_to_local(sizes, v3_sub(high, low))),
                       v3_scale(sweep.extent, 2.0f));
}

SHARED Vec3 sweep_local(SweepVolume sweep, Vec3 point) {
  return matrix_to_local(sweep.axes, v3_sub(point, sweep.center));
}

// Conservative: it may return true for a triangle that only comes near.
SHARED bool sweep_overlaps_triangle(SweepVolume sweep, Triangle triangle) {
  Triangle t = {sweep_local(sweep, triangle.a), sweep_local(sweep, triangle.b),
                sweep_local(sweep, triangle.c)};
  Vec3 normal = triangle_unit_normal(t);
  Vec3 beyond =
      v3_sub(v3_max(v3_min(t.a, v3_min(t.b, t.c)), v3_negate(v3_max(t.a, v3_max(t.b, t.c)))),
             sweep.extent);
  return v3_max_component(beyond) <= 0.0f &&
         fabsf(v3_dot(normal, t.a)) <= v3_dot(v3_abs(normal), sweep.extent);
}

#endif
