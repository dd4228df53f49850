// The shape that a query sweeps, and its first hit on a triangle. It needs cast_path.glsl.
#include "shaders/physics/collision/shape_sweep.h"
#include "shaders/physics/math/matrix.h"

// It is centred on zero, in the axes of the path.
PlacedShape swept_shape;

// For a query that sweeps no shape, this is its sphere or point.
PlacedShape swept_shape_in(mat3 frame) {
  mat3 axes = transpose(frame) * matrix_of(query.swept.orientation);
  PlacedShape shape = PlacedShape(shape_geometry(query.swept.shape_type, query.swept.extent,
                                                 query.swept.radius, query.swept.grid),
                                  Axes(axes[0], axes[1], axes[2]), vec3(0));
  return query.is_sweep != 0 ? shape : placed_segment(vec3(0), vec3(0), query.radius);
}

// The shape is clear of the target up to the distance `from`.
SweepHit sweep_from(float from, PlacedShape target, CastPath path, float max_distance,
                    inout uint steps) {
  SweepHit hit = sweep_hit_none();
  if (from <= max_distance) {
    hit = shape_sweep(placed_moved(swept_shape, path.frame[2] * from), target, path.frame[2],
                      max_distance - from, 0);
  }
  steps += hit.steps;
  hit.distance = hit.distance < SWEEP_MISSED ? from + hit.distance : NO_HIT;
  return hit;
}

// The path's radius is that of a ball around the shape, which cannot hit later than the shape does.
vec4 sweep_triangle(vec3 a, vec3 b, vec3 c, CastPath path, float max_distance, inout uint steps) {
  SweepHit hit = sweep_from(cast_triangle(a, b, c, path).w, placed_triangle(a, b, c), path,
                            max_distance, steps);
  return vec4(hit.normal, hit.distance);
}
