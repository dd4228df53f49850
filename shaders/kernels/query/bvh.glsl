// The BVH of one world's bodies: a complete binary tree of AABBs. The root is node 1, the children
// of node n are 2n and 2n + 1, and the leaves follow a Hilbert curve: Kamel and Faloutsos's
// packing.

#define BVH_STEPS_PER_METRE 256

struct QueryBvhNode {
  ivec3 low;
  ivec3 high;
  uint layers; // of all bodies in the subtree; 0 if the subtree is empty
  uint holds;
};

uint leaf_count() { return 1u << query.depth; }

// A leaf's Hilbert index in x and y, then its body's index and slot.
uvec4 leaf_key(uint leaf) { return records[FIRST_KEY + leaf - leaf_count()]; }

uint node_record(uint number) { return FIRST_KEY + leaf_count() + 2 * number; }

QueryBvhNode node_at(uint number) {
  uvec4 first = records[node_record(number)];
  uvec4 second = records[node_record(number) + 1];
  return QueryBvhNode(ivec3(first.xyz), ivec3(second.xyz), first.w, second.w);
}

// A corner of a node, in metres from `origin`.
vec3 corner_from(ivec3 corner, Position origin) {
  return vec3(corner - whole_of(origin) * BVH_STEPS_PER_METRE) / BVH_STEPS_PER_METRE -
         origin.offset;
}

mat3 mat3_abs(mat3 matrix) { return mat3(abs(matrix[0]), abs(matrix[1]), abs(matrix[2])); }
