#version 460
// confirm_overlaps.glsl, for a box, sphere or capsule against a mesh or a level.
#define KERNEL_SHAPES BASIC_SHAPES
#include "shaders/kernels/query/confirm_overlaps.glsl"

vec3 volume_nearest(vec3 point) {
  vec3 core = rounded_box_nearest_core(volume_box, point);
  return core + v3_clamp_length(point - core, volume_box.radius);
}

// Whether the cross product of an edge and one of a box's axes is a separating axis.
bool edge_separates(vec3 from, vec3 to, vec3 third, vec3 extent) {
  vec3 edge = to - from;
  vec3 one = cross(edge, from);
  vec3 other = cross(edge, third);
  vec3 reach = abs(edge.yzx) * extent.zxy + abs(edge.zxy) * extent.yzx;
  return v3_max_component(max(min(one, other), -max(one, other)) - reach) > 0;
}

// Akenine-Moller's separating axes.
bool box_overlaps_triangle(Triangle t, vec3 extent) {
  vec3 normal = cross(t.b - t.a, t.c - t.a);
  return v3_max_component(max(min(t.a, min(t.b, t.c)), -max(t.a, max(t.b, t.c))) - extent) <= 0 &&
         abs(dot(normal, t.a)) <= dot(abs(normal), extent) &&
         !edge_separates(t.a, t.b, t.c, extent) && !edge_separates(t.b, t.c, t.a, extent) &&
         !edge_separates(t.c, t.a, t.b, extent);
}

// A capsule is tested as a sphere cast along its core.
bool volume_overlaps_triangle(Triangle t, inout uint steps) {
  RoundedBox box = volume_box;
  t = Triangle(t.a * box.axes, t.b * box.axes, t.c * box.axes);
  CastPath path = path_along(vec3(0, 1, 0), -box.core.y, box.radius, 0);
  return box.radius > 0 ? cast_triangle(t.a, t.b, t.c, path).w <= box.core.y
                        : box_overlaps_triangle(t, box.core);
}

bool volume_overlaps_shape(QueryVolume volume, ShapeGeometry shape, inout uint steps) {
  return overlaps_sdf(shape, steps);
}

void volume_prepare(QueryVolume volume) {}
