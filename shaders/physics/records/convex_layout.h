// Convex hulls and compounds in the shape pool. Coordinates are in the shape's own units, from the
// middle of its bounds, and SdfRef.voxel_size is the scale.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_CONVEX_LAYOUT_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_CONVEX_LAYOUT_H

#include "shaders/physics/records/body_properties.h"

// ---- A convex hull. SdfRef.sides has a byte each for its vertices, faces and edges. Unless
// it is a child, `cluster_size` has the bits of its bounding sphere's radius. It holds:
//
// 1. A ShapeQuad with the centroid, and the radius of the largest ball around that.
// 2. A ShapeQuad for each vertex, with its normal cone as a ridge's word (see level_layout.h).
// 3. A ShapeQuad for each face, with its normal and its plane's offset.
// 4. A word for each face: where its corners start in 6, and from bit 16 how many there are.
// 5. Two words for each edge: a byte for each of its vertices, and its normal cone.
// 6. A byte for each corner of each face, which is the number of a vertex.
//
// The last vertex and the last plane are repeated to fill a block. The largest faces and the
// longest edges come first.

#define CONVEX_HULL_MAX_VERTICES 64u
#define CONVEX_HULL_BLOCK 8u

SHARED uint32_t convex_hull_padded(uint32_t count) {
  return (count + CONVEX_HULL_BLOCK - 1u) / CONVEX_HULL_BLOCK * CONVEX_HULL_BLOCK;
}

// ---- A compound. SdfRef.cluster_size counts its nodes, and `sides` its children and, from bit 16,
// its samples. It holds:
//
// 1. The nodes of a BVH, as in a level. Its leaves hold children.
// 2. The children, in the order of the leaves.
// 3. The points at which solid fields are sampled.
// 4. The convex hulls that the children are.

#define COMPOUND_MAX_CHILDREN 4096u

// A friction or a restitution under 0 stands for the body's.
STRUCT(Material) {
  float friction;
  float restitution;
};

STRUCT(CompoundChild) {
  Vec3 center; // of its bounds
  uint32_t shape_type;
  Vec3 extent;
  uint32_t number; // its place in the list that the compound was made from
  Quat orientation;
  // These two are for a convex hull. `first_word` counts from the compound's.
  uint32_t first_word;
  uint32_t sides;
  Material material;
};

#define CHILD_QUADS 4u

STRUCT(CompoundSample) {
  Vec3 point;
  float radius;
  Vec3 rim_axis;
  float rim_radius;
};

#define SAMPLE_QUADS 2u

#endif
