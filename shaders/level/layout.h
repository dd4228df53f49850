// A level in the shape pool: the nodes of a tree of boxes, then the triangles that its leaves hold.
// Coordinates are the mesh's own, from the shape's centre. A body's GridRef has the count of nodes
// in `cluster_size`, and its scale in `voxel_size`.
#ifndef JOUNCE_SHADERS_LEVEL_LAYOUT_H
#define JOUNCE_SHADERS_LEVEL_LAYOUT_H

#include "shaders/rotation.h"

// Nodes are in depth-first order, so a walk needs no stack: it goes on to the next, or skips.
STRUCT(LevelNode) {
  Vec3 low;
  Vec3 high;
  uint32_t skip;    // the node after all that are under this one
  uint32_t content; // its first triangle << NODE_FIRST_SHIFT | NODE_HAS_RIDGES | its count of them
};

#define NODE_WORDS 8u
#define NODE_MOST_TRIANGLES 4u
#define NODE_COUNT_MASK 7u // the count is 0 in all but a leaf
#define NODE_HAS_RIDGES 8u // some triangle under it has one
#define NODE_FIRST_SHIFT 4u

// A ridge is an edge or a vertex that sticks out, from whichever side. Bodies meet only faces and
// ridges, so they cannot catch on an inner edge. Of the triangles that share one, only one has it.
//
// Its word is 0 where there is none. Otherwise the low 24 bits are the way that it points, and the
// top 8 the angle from that way within which its surface faces: pi (n / 255)^2, with n from 1.
#define RIDGES_EACH 6u // the edge from each corner to the next, then each corner

STRUCT(LevelTriangle) {
  Vec3 corners[3];
  uint32_t ridges[RIDGES_EACH];
};

#define TRIANGLE_WORDS 15u

// What a particle of a voxelized mesh has for meeting a level: a piece of the mesh's skeleton.
STRUCT(Bone) {
  Vec3 node;   // in the middle of the part under the particle, or the particle if that is thin
  Vec3 parent; // another particle's node, or its own. The way there is inside the mesh
};

#define BONE_WORDS 6u

#define RIDGE_WAY_STEPS 2047.0f

// The way is a point of an octahedron whose lower half is folded out: x and z, 12 bits each.
SHARED Vec3 ridge_way(uint32_t word) {
  float x = TO_FLOAT(word & 4095u) / RIDGE_WAY_STEPS - 1.0f;
  float z = TO_FLOAT(word >> 12u & 4095u) / RIDGE_WAY_STEPS - 1.0f;
  float y = 1.0f - fabsf(x) - fabsf(z);
  float fold = max_float(-y, 0.0f);
  return v3_unit(v3(x < 0.0f ? x + fold : x - fold, y, z < 0.0f ? z + fold : z - fold));
}

SHARED float ridge_cone(uint32_t word) {
  float root = TO_FLOAT(word >> 24u) / 255.0f;
  return 3.14159265f * root * root;
}

#endif
