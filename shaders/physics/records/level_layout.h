// A level in the shape pool: the nodes of a BVH, then the triangles that its leaves hold.
// Coordinates are the mesh's own, from the shape's centre. For a level, a body's SdfRef has the
// count of nodes in `cluster_size`, and the scale in `voxel_size`.
//
// A level with materials goes on with LEVEL_MATERIALS of them, and a byte for each triangle.
// `sides` is then the word at which they start, counted from the level's first.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_LEVEL_LAYOUT_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_LEVEL_LAYOUT_H

#include "shaders/physics/math/rotation.h"

// Nodes are in depth-first order, so a traversal needs no stack: it goes to the next node, or to
// `skip`.
STRUCT(LevelNode) {
  Vec3 low;
  Vec3 high;
  uint32_t skip;    // the first node after this node's subtree
  uint32_t content; // first triangle << NODE_FIRST_SHIFT | NODE_HAS_RIDGES | count of triangles
};

#define NODE_WORDS 8u
#define NODE_MAX_TRIANGLES 4u
#define NODE_COUNT_MASK 7u // the count is 0 in all but a leaf
#define NODE_HAS_RIDGES 8u // some triangle in the node's subtree has a ridge
#define NODE_FIRST_SHIFT 4u

// A ridge is an edge or a vertex that is convex from either side: an active edge, in Jolt's terms.
// Bodies meet only faces and ridges, so they cannot catch on an internal edge. Of the triangles
// that share a ridge, only one stores it.
//
// A ridge's word is 0 where there is no ridge. Otherwise the low 24 bits are the direction in which
// it points, and the top 8 bits are the half angle of its normal cone: pi (n / 255)^2, with n from
// 1.
#define RIDGES_PER_TRIANGLE 6u // the edge from each corner to the next, then each corner

STRUCT(LevelTriangle) {
  Vec3 corners[3];
  uint32_t ridges[RIDGES_PER_TRIANGLE];
};

#define TRIANGLE_WORDS 15u
#define LEVEL_MATERIALS 256u

// A piece of a voxelized mesh's skeleton. Each particle has one, for collisions with levels.
STRUCT(Bone) {
  // The middle of the part under the particle, or the particle itself if the part is thin.
  Vec3 node;
  // Another particle's node, or the same as `node`. The segment between them is inside the mesh.
  Vec3 parent;
};

#define BONE_WORDS 6u

#define RIDGE_DIRECTION_STEPS 2047.0f

// The direction is octahedral-encoded: x and z, 12 bits each, with the lower half folded out.
SHARED Vec3 ridge_direction(uint32_t word) {
  float x = TO_FLOAT(word & 4095u) / RIDGE_DIRECTION_STEPS - 1.0f;
  float z = TO_FLOAT(word >> 12u & 4095u) / RIDGE_DIRECTION_STEPS - 1.0f;
  float y = 1.0f - fabsf(x) - fabsf(z);
  float fold = max_float(-y, 0.0f);
  return v3_unit(v3(x < 0.0f ? x + fold : x - fold, y, z < 0.0f ? z + fold : z - fold));
}

SHARED float ridge_cone(uint32_t word) {
  float root = TO_FLOAT(word >> 24u) / 255.0f;
  return 3.14159265f * root * root;
}

#endif
