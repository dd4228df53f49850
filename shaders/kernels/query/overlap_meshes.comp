#version 460
// Reads the unconfirmed overlaps of shapes that are not rounded boxes. Clears OVERLAP_UNCONFIRMED
// where the volume overlaps the true shape. A workgroup handles one overlap, and each invocation a
// part of the body.
#include "shaders/kernels/query/query.glsl"

#include "shaders/kernels/common/swept_box.glsl"

#include "shaders/kernels/common/shape_distance.glsl"
#include "shaders/kernels/common/rounded_box.glsl"
#include "shaders/kernels/levels/level.glsl"
#include "shaders/kernels/query/cast_path.glsl"
#include "shaders/kernels/query/bvh.glsl"

#include "shaders/kernels/query/volume.glsl"

layout(local_size_x = QUERY_GROUP) in;

// Every third bit, packed together.
uint every_third(uint bits) {
  return bits & 1u | bits >> 2 & 2u | bits >> 4 & 4u | bits >> 6 & 8u | bits >> 8 & 16u |
         bits >> 10 & 32u | bits >> 12 & 64u;
}

// Searches an octree of cubes, down to a voxel, for a point of the volume that is inside the shape.
// Within a cube, no point of the volume is farther than its radius from the one nearest its middle.
bool overlaps_solid(RoundedBox box, vec3 extent, ShapeGeometry shape, inout uint steps) {
  SdfRef grid = shape.grid;
  float side = 2 * v3_max_component(extent);
  uint cube = gl_LocalInvocationID.x;
  int depth = 2;
  bool overlaps = false;
  KEEP_LOOP do {
    float size = side / float(1 << depth);
    float radius = 0.87 * size;
    vec3 corner = vec3(every_third(cube), every_third(cube >> 1), every_third(cube >> 2));
    vec3 middle = (corner + 0.5) * size - 0.5 * side;
    vec3 point = rounded_box_nearest_core(box, middle);
    point += v3_clamp_length(middle - point, box.radius);
    bool is_near = distance(point, middle) <= radius;
    // Outside its border the SDF overstates distances.
    vec3 inside = clamp(point, -extent - grid.voxel_size, extent + grid.voxel_size);
    float gap =
        shape_local_distance(shape, inside, shapes_with(0, TRAIT_ROUNDED_BOX | TRAIT_TRIANGLES))
            .distance;
    gap = point == inside ? gap : max(gap, distance(point, inside));
    overlaps = gap <= 0;
    if (is_near && gap <= radius && size > grid.voxel_size && depth < 7) {
      cube *= 8;
      depth++;
    } else {
      int rise = findLSB(~cube) / 3;
      cube = (cube >> 3 * rise) + 1;
      depth -= rise;
    }
  }
  while (depth > 2 && !overlaps && ++steps < QUERY_MAX_STEPS)
    ;
  return overlaps;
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

// The volume is at zero. A traversal can start at any node, so each invocation takes a run of
// nodes.
bool overlaps_level(RoundedBox box, Level level, inout uint steps) {
  vec3 span = rounded_box_aabb_extent(box);
  mat3 leans = mat3_abs(box.axes);
  // A capsule is tested as a sphere cast along its core.
  CastPath path = path_along(vec3(0, 1, 0), -box.core.y, box.radius, 0);
  uint nodes_per_invocation = level.node_count / QUERY_GROUP + 1;
  uint at = gl_LocalInvocationID.x * nodes_per_invocation;
  uint end = min(at + nodes_per_invocation, level.node_count);
  bool overlaps = false;
  KEEP_LOOP for (; at < end && !overlaps && steps < QUERY_MAX_STEPS; steps++) {
    LevelNode node = level_node(level, at);
    vec3 middle = 0.5 * (node.low + node.high);
    vec3 extent = 0.5 * (node.high - node.low) + LEVEL_SEAM + GUIDE_SLOP * length(middle);
    vec3 own_gaps = abs(middle * box.axes) - extent * leans - box.core - box.radius;
    bool is_near_node = v3_max_component(max(abs(middle) - extent - span, own_gaps)) <= 0;
    at = is_near_node ? at + 1 : node.skip;
    KEEP_LOOP for (uint i = 0; is_near_node && !overlaps && i < (node.content & NODE_COUNT_MASK);
                   i++, steps++) {
      Triangle t = level_triangle(level, (node.content >> NODE_FIRST_SHIFT) + i);
      t = Triangle(t.a * box.axes, t.b * box.axes, t.c * box.axes);
      overlaps = box.radius > 0 ? cast_triangle(t.a, t.b, t.c, path).w <= box.core.y
                                : box_overlaps_triangle(t, box.core);
    }
  }
  return overlaps;
}

void main() {
  if (group_number() >= query.unconfirmed_count || !has_steps_left()) {
    return;
  }
  uint at = listed[group_number()];
  uint number = records[at].x & ~OVERLAP_UNCONFIRMED;
  uint slot = records[at].w;
  QueryVolume volume = volume_at(number);
  mat3 axes = matrix_of(bodies[slot].orientation);
  RoundedBox box = rounded_box_of_volume(volume);
  box.axes = transpose(axes) * box.axes;
  uint steps = 0;
  bool overlaps;
  if (shape_has(body_properties[slot].shape_type, TRAIT_TRIANGLES)) {
    overlaps = overlaps_level(box, level_around(slot, volume.center), steps);
  } else {
    Box hull = body_properties[slot].hull;
    box.center = position_difference(volume.center, bodies[slot].position) * axes - hull.center;
    ShapeGeometry shape = shape_geometry(body_properties[slot].shape_type, hull.extent,
                                         body_properties[slot].radius, body_properties[slot].sdf);
    overlaps = overlaps_solid(box, hull.extent, shape, steps);
  }
  if (overlaps) {
    atomicAnd(records[at].x, ~OVERLAP_UNCONFIRMED);
  }
  record_steps(number, steps);
}
