#version 460
// Reads volumes, the tree and its bodies. Appends a touch for each hull that meets a volume. An
// invocation handles one volume, and the branch under one of the 1 << parameters.stage nodes of a
// row. A branch has at most 512 leaves, and so takes under 33,000 rounds of loops. Touches past
// QUERY_MAX_TOUCHES are still counted, and the host then refuses the request.
#include "shaders/query/query.glsl"

#include "shaders/collide/swept.glsl"

#include "shaders/collide/gap.glsl"
#include "shaders/query/tree.glsl"

#include "shaders/query/volume.glsl"

layout(local_size_x = QUERY_GROUP) in;

void try_leaf(uint leaf, uint number, Position place, Bulk bulk) {
  uvec4 key = leaf_key(leaf);
  Body body = bodies[key.w];
  mat3 axes = matrix_of(body.orientation);
  Box hull = solids[key.w].hull;
  uint form = solids[key.w].form;
  float radius = solids[key.w].radius;
  vec3 center = position_difference(body.position, place) + axes * hull.center;
  if (bulk_gap(bulk, Bulk(axes, center, hull.extent - radius, radius)) > 0) {
    return;
  }
  uint at = atomicAdd(query.touch_count, 1);
  bool is_unsure = form == FORM_MESH || form == FORM_LEVEL;
  if (at < QUERY_MAX_TOUCHES) {
    records[at] = uvec4(number | (is_unsure ? TOUCH_UNSURE : 0), tags[key.w].generation, key.zw);
    if (is_unsure) {
      listed[atomicAdd(query.unsure_count, 1)] = at;
    }
  }
}

void main() {
  uint number = item_number() >> parameters.stage;
  if (number >= query.count || query.touch_count > QUERY_MAX_TOUCHES) {
    return;
  }
  QueryVolume volume = volume_at(number);
  Bulk bulk = bulk_of_volume(volume);
  vec3 span = bulk_span(bulk);
  uint root = item_number() & ((1u << parameters.stage) - 1) | 1u << parameters.stage;
  uint at = root;
  KEEP_LOOP do {
    Node node = node_at(at);
    vec3 gaps =
        max(corner_from(node.low, volume.center), -corner_from(node.high, volume.center)) - span;
    bool meets = (node.layers & query.layers) != 0 && v3_largest(gaps) <= 0;
    if (meets && at >= leaf_count()) {
      try_leaf(at, number, volume.center, bulk);
    }
    // Down, or else to the sibling of the nearest first child on the way up.
    at = meets && at < leaf_count() ? 2 * at : (at >> findLSB(~at)) + 1;
  }
  while (findMSB(at) > parameters.stage)
    ;
}
