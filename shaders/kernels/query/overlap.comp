#version 460
// Reads volumes, the BVH and its bodies. Appends an OverlapHit for each hull that overlaps a
// volume. An invocation handles one volume, and the subtree under one of the 1 << parameters.stage
// nodes of a row. A subtree has at most 512 leaves, and so takes under 33,000 loop iterations. Hits
// past QUERY_MAX_OVERLAPS are still counted, and the host then refuses the request.
#include "shaders/kernels/query/query.glsl"

#include "shaders/kernels/common/swept_box.glsl"

#include "shaders/kernels/common/rounded_box.glsl"
#include "shaders/kernels/query/bvh.glsl"

#include "shaders/kernels/query/volume.glsl"

layout(local_size_x = QUERY_GROUP) in;

void overlap_leaf(uint leaf, uint number, Position origin, RoundedBox box, bool is_exact) {
  uvec4 key = leaf_key(leaf);
  BodyState body = bodies[key.w];
  mat3 axes = matrix_of(body.orientation);
  Box hull = body_properties[key.w].hull;
  uint shape_type = body_properties[key.w].shape_type;
  float radius = body_properties[key.w].radius;
  vec3 center = position_difference(body.position, origin) + axes * hull.center;
  if (rounded_box_separation(box, RoundedBox(axes, center, hull.extent - radius, radius)) > 0) {
    return;
  }
  uint at = atomicAdd(query.overlap_count, 1);
  bool is_unconfirmed = !is_exact || shape_is_in(shape_type, shapes_with(0, TRAIT_ROUNDED_BOX));
  if (at < QUERY_MAX_OVERLAPS) {
    records[at] = uvec4(number | (is_unconfirmed ? OVERLAP_UNCONFIRMED : 0),
                        body_headers[key.w].generation, key.zw);
    if (is_unconfirmed) {
      listed[atomicAdd(query.unconfirmed_count, 1)] = at;
    }
  }
}

void main() {
  uint number = item_number() >> parameters.stage;
  if (number >= query.count || query.overlap_count > QUERY_MAX_OVERLAPS) {
    return;
  }
  QueryVolume volume = volume_at(number);
  RoundedBox box = rounded_box_of_volume(volume);
  vec3 span = rounded_box_aabb_extent(box);
  uint root = item_number() & ((1u << parameters.stage) - 1) | 1u << parameters.stage;
  uint at = root;
  KEEP_LOOP do {
    QueryBvhNode node = node_at(at);
    vec3 gaps =
        max(corner_from(node.low, volume.center), -corner_from(node.high, volume.center)) - span;
    bool overlaps = (node.layers & query.layers) != 0 && v3_max_component(gaps) <= 0;
    if (overlaps && at >= leaf_count()) {
      overlap_leaf(at, number, volume.center, box, volume.shape_type == SHAPE_BOX);
    }
    // Down, or else to the sibling of the nearest first child on the way up.
    at = overlaps && at < leaf_count() ? 2 * at : (at >> findLSB(~at)) + 1;
  }
  while (findMSB(at) > parameters.stage)
    ;
}
