#version 460
// confirm_overlaps.glsl, for a volume or a body that is a cylinder, a convex hull or a compound.
#include "shaders/kernels/query/confirm_overlaps.glsl"

#include "shaders/physics/collision/shape_sweep.h"

// A convex hull's distance may be short, so the nearest point is reached in a few steps.
#define PROJECTION_STEPS 4

PlacedShape whole;
PlacedShape part; // the child that a mesh is being searched for

void volume_prepare(QueryVolume volume) {
  mat3 axes = volume_box.axes;
  whole = PlacedShape(shape_geometry(volume.shape_type, volume.extent, volume.radius, volume.grid),
                      Axes(axes[0], axes[1], axes[2]), volume_box.center);
}

vec3 volume_nearest(vec3 point) {
  float gap = 1;
  KEEP_LOOP for (int left = PROJECTION_STEPS; left > 0 && gap > SWEEP_TOLERANCE; left--) {
    DistanceSample reading = placed_distance(part, point);
    gap = max(reading.distance, 0);
    point -= reading.normal * gap;
  }
  // What is still outside goes towards the middle, by a share that takes it inside.
  float depth = -placed_distance(part, placed_interior(part)).distance;
  return gap > SWEEP_TOLERANCE ? mix(point, placed_interior(part), gap / (gap + depth)) : point;
}

bool shapes_overlap(PlacedShape one, PlacedShape other, inout uint steps) {
  SweepHit hit = shape_sweep(one, other, vec3(0, 1, 0), 0, 0);
  steps += hit.steps;
  return hit.distance < SWEEP_MISSED;
}

bool volume_overlaps_triangle(Triangle t, inout uint steps) {
  return shapes_overlap(whole, placed_triangle(t.a, t.b, t.c), steps);
}

// All invocations search a mesh for each child in turn. Against other shapes they share out the
// children.
bool volume_overlaps_shape(QueryVolume volume, ShapeGeometry shape, inout uint steps) {
  PlacedShape body = PlacedShape(shape, Axes(vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)), vec3(0));
  bool is_mesh = shape_has(shape.type, TRAIT_PARTICLES);
  ChildWalk walk = placed_walk_begin(whole, body, vec3(0),
                                     is_mesh ? shape.grid.voxel_size : 2 * SWEEP_TOLERANCE);
  bool overlaps = false;
  KEEP_LOOP while (!overlaps && steps < QUERY_MAX_STEPS && child_walk_next(whole.geometry, walk)) {
    part = placed_child(whole, walk.child);
    if (is_mesh) {
      overlaps = overlaps_sdf(shape, steps);
    } else if (walk.child % QUERY_GROUP == gl_LocalInvocationID.x) {
      overlaps = shapes_overlap(part, body, steps);
    }
  }
  return overlaps;
}
