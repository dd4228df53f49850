// The table of shape types, and their traits. Code elsewhere does not compare types. It asks for a
// trait here, for an operation in shape.h, or for a routine in pair_table.h.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_SHAPE_TABLE_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_SHAPE_TABLE_H

#include "shaders/physics/math/prelude.h"

// The shape is convex, so it lies behind the plane through its nearest point.
#define TRAIT_CONVEX 1u
// The shape is exactly its hull, shrunk by its radius and then rounded by it.
#define TRAIT_ROUNDED_BOX 2u
// The shape is its hull, so the routines for boxes apply.
#define TRAIT_FILLS_HULL 4u
// The shape is all points within its radius of a segment along Y, which is its core.
#define TRAIT_ROUND 8u
// The shape is the same in every orientation.
#define TRAIT_ISOTROPIC 16u
// The shape is cooked into an asset, and BodyProperties.sdf says where it is in the shape pool.
#define TRAIT_COOKED 32u
// The shape has an SDF, and clusters of particles on its surface that a workgroup shares out.
#define TRAIT_PARTICLES 64u
// The shape is a BVH of triangles. It has no inside, so its body is static or kinematic.
#define TRAIT_TRIANGLES 128u
// The shape is the same however it is turned about Y.
#define TRAIT_AXIAL 256u
// The shape is a BVH of convex children.
#define TRAIT_CHILDREN 512u
// Kernels of their own handle the shape, so that the others stay small; see
// kernels/common/shape_distance.glsl.
#define TRAIT_EXTENDED 1024u

#define TRAITS_OF_PRIMITIVE (TRAIT_CONVEX | TRAIT_ROUNDED_BOX)
#define TRAITS_OF_ROUND (TRAITS_OF_PRIMITIVE | TRAIT_ROUND | TRAIT_AXIAL)
#define TRAITS_OF_CONVEX (TRAIT_CONVEX | TRAIT_EXTENDED)

// The columns are:
// - The name, in both cases. That of an ANALYTIC type is also its field in the schema's Shape.
// - The number, which checkpoints and state hashes hold. Numbers run from 0 with no gaps.
// - The family, which says what operations the type's file defines; see shape.h.
// - Whether the signed distance is the type's OWN, or that of its rounded HULL. All types that use
//   the hull's share one evaluation, which matters where both sides of a branch are run.
// - The traits.
// clang-format off
#define SHAPE_TABLE(ROW) \
  ROW(BOX,         box,         0u, ANALYTIC, HULL, TRAITS_OF_PRIMITIVE | TRAIT_FILLS_HULL) \
  ROW(SPHERE,      sphere,      1u, ANALYTIC, HULL, TRAITS_OF_ROUND | TRAIT_ISOTROPIC) \
  ROW(CAPSULE,     capsule,     2u, ANALYTIC, HULL, TRAITS_OF_ROUND) \
  ROW(MESH,        mesh,        3u, COOKED,   OWN,  TRAIT_COOKED | TRAIT_PARTICLES) \
  ROW(LEVEL,       level,       4u, COOKED,   HULL, TRAIT_COOKED | TRAIT_TRIANGLES) \
  ROW(CYLINDER,    cylinder,    5u, ANALYTIC, OWN,  TRAITS_OF_CONVEX | TRAIT_AXIAL) \
  ROW(CONVEX_HULL, convex_hull, 6u, POLYTOPE, OWN,  TRAITS_OF_CONVEX | TRAIT_COOKED) \
  ROW(COMPOUND,    compound,    7u, COOKED,   HULL, TRAIT_COOKED | TRAIT_CHILDREN | TRAIT_EXTENDED)
// clang-format on

// These define SHAPE_BOX and so on.
#ifdef VULKAN
#define SHAPE_NUMBER(TYPE, name, number, FAMILY, DISTANCE, traits) const uint SHAPE_##TYPE = number;
SHAPE_TABLE(SHAPE_NUMBER)
#else
#define SHAPE_NUMBER(TYPE, name, number, FAMILY, DISTANCE, traits) SHAPE_##TYPE = (number),
enum { SHAPE_TABLE(SHAPE_NUMBER) SHAPE_TYPE_COUNT };
#endif

// A set of types has a bit for each. The sets that kernels use are constants, so the compiler drops
// the code of a type that is not in the set, and all code that depends on an empty one.
#define SHAPE_SET(type) (1u << (type))
#define ANY_SHAPE 0xffffffffu

#define SHAPE_SET_IF(TYPE, name, number, FAMILY, DISTANCE, traits)                                 \
  set |= ((traits) & (wanted | unwanted)) == wanted ? SHAPE_SET(number) : 0u;

// The types that have all of the `wanted` traits and none of the `unwanted` ones.
SHARED uint32_t shapes_with(uint32_t wanted, uint32_t unwanted) {
  uint32_t set = 0u;
  SHAPE_TABLE(SHAPE_SET_IF)
  return set;
}

#define CONVEX_SHAPES shapes_with(TRAIT_CONVEX, 0u)

#define SHAPE_MATCH(TYPE, name, number, FAMILY, DISTANCE, traits)                                  \
  found = (set & SHAPE_SET(number)) != 0u ? found || type == (number) : found;

// With a constant set, this compiles to one comparison for each type in the set.
SHARED bool shape_is_in(uint32_t type, uint32_t set) {
  bool found = false;
  SHAPE_TABLE(SHAPE_MATCH)
  return found;
}

SHARED bool shape_has(uint32_t type, uint32_t trait) {
  return shape_is_in(type, shapes_with(trait, 0u));
}

#endif
