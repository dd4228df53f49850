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

// The box around the volume, in the body's axes. It is at zero for a level, and otherwise measured
// from the middle of the body's hull.
RoundedBox volume_box;

// The kernel defines these. The first comes once `volume_box` is set.
void volume_prepare(QueryVolume volume);
vec3 volume_nearest(vec3 point);
bool volume_overlaps_triangle(Triangle t, inout uint steps);
bool volume_overlaps_shape(QueryVolume volume, ShapeGeometry shape, inout uint steps);

// Every third bit, packed together.
uint every_third(uint bits) {
  return bits & 1u | bits >> 2 & 2u | bits >> 4 & 4u | bits >> 6 & 8u | bits >> 8 & 16u |
         bits >> 10 & 32u | bits >> 12 & 64u;
}

// Searches an octree of cubes, down to a voxel, for a point of the volume that is inside the shape.
// Within a cube, no point of the volume is farther than its radius from the one nearest its middle.
bool overlaps_sdf(ShapeGeometry shape, inout uint steps) {
  vec3 extent = shape.core;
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
    vec3 point = volume_nearest(middle);
    bool is_near = distance(point, middle) <= radius;
    // Outside its border the SDF overstates distances.
    vec3 inside = clamp(point, -extent - grid.voxel_size, extent + grid.voxel_size);
    float gap = mesh_shape_distance(shape, inside).distance;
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

// A traversal can start at any node, so each invocation takes a run of
// nodes.
bool overlaps_level(Level level, inout uint steps) {
  RoundedBox box = volume_box;
  vec3 span = rounded_box_aabb_extent(box);
  mat3 leans = mat3_abs(box.axes);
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
      overlaps = volume_overlaps_triangle(
          level_triangle(level, (node.content >> NODE_FIRST_SHIFT) + i), steps);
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
  Box hull = body_properties[slot].hull;
  ShapeGeometry shape = shape_geometry(body_properties[slot].shape_type, hull.extent,
                                       body_properties[slot].radius, body_properties[slot].sdf);
  if ((shape_has(shape.type, TRAIT_EXTENDED) || volume.shape_type != SHAPE_BOX) !=
      KERNEL_IS_EXTENDED) {
    return;
  }
  bool is_level = shape_has(shape.type, TRAIT_TRIANGLES);
  mat3 axes = matrix_of(bodies[slot].orientation);
  volume_box = rounded_box_of_volume(volume);
  volume_box.axes = transpose(axes) * volume_box.axes;
  volume_box.center =
      is_level ? vec3(0)
               : position_difference(volume.center, bodies[slot].position) * axes - hull.center;
  volume_prepare(volume);
  uint steps = 0;
  bool overlaps = is_level ? overlaps_level(level_around(slot, volume.center), steps)
                           : volume_overlaps_shape(volume, shape, steps);
  if (overlaps) {
    atomicAnd(records[at].x, ~OVERLAP_UNCONFIRMED);
  }
  record_steps(number, steps);
}
