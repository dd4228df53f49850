#version 460
// Fits the BVH's AABBs from the bottom up. Reads the row of `parameters.count` nodes, or makes that
// row from the sorted keys if it is the row of leaves. Writes the six rows above it. A workgroup
// handles the subtree under one node of the topmost of those rows.
#include "shaders/kernels/query/query.glsl"

#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/query/bvh.glsl"

layout(local_size_x = QUERY_GROUP) in;

shared QueryBvhNode group_nodes[QUERY_GROUP];

QueryBvhNode leaf_of(uint slot) {
  BodyState body = bodies[slot];
  Box hull = body_properties[slot].hull;
  mat3 axes = matrix_of(body.orientation);
  uint shape_type = body_properties[slot].shape_type;
  float radius = body_properties[slot].radius;
  // The SDF of a thin part reaches past the mesh's own box.
  float padding = shape_has(shape_type, TRAIT_PARTICLES) ? body_properties[slot].sdf.voxel_size : 0;
  vec3 center = body.position.offset + axes * hull.center;
  vec3 span = mat3_abs(axes) * (hull.extent + padding - radius) + radius;
  ivec3 whole = whole_of(body.position) * BVH_STEPS_PER_METRE;
  uint layers = body_properties[slot].filter_bits & ((1u << FILTER_BITS) - 1);
  return QueryBvhNode(whole + ivec3(floor((center - span) * BVH_STEPS_PER_METRE)) - 1,
                      whole + ivec3(ceil((center + span) * BVH_STEPS_PER_METRE)) + 1,
                      layers | (!slot_is_dynamic(slot) ? layers << STATIC_LAYERS_SHIFT : 0),
                      shape_has(shape_type, TRAIT_EXTENDED) ? HOLDS_EXTENDED
                      : shape_has(shape_type, TRAIT_COOKED) ? HOLDS_MESHES
                                                            : HOLDS_PRIMITIVES);
}

void write_node(uint number, QueryBvhNode node) {
  records[node_record(number)] = uvec4(node.low, node.layers);
  records[node_record(number) + 1] = uvec4(node.high, node.holds);
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  uint number = parameters.count + item_number();
  bool exists = item_number() < parameters.count;
  QueryBvhNode node = QueryBvhNode(ivec3(1 << 30), ivec3(-1 << 30), 0, 0);
  if (exists && parameters.count < leaf_count()) {
    node = node_at(number);
  } else if (exists) {
    uint slot = leaf_key(number).w;
    if (slot != ~0u) {
      node = leaf_of(slot);
    }
    write_node(number, node);
  }
  group_nodes[lane] = node;
  KEEP_LOOP for (uint apart = 1; apart < min(parameters.count, QUERY_GROUP); apart *= 2) {
    barrier();
    number /= 2;
    if (exists && (lane & (2 * apart - 1)) == 0) {
      QueryBvhNode other = group_nodes[lane + apart];
      node = QueryBvhNode(min(node.low, other.low), max(node.high, other.high),
                          node.layers | other.layers, node.holds | other.holds);
      group_nodes[lane] = node;
      write_node(number, node);
    }
  }
}
