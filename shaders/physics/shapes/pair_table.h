// The table of narrow-phase routines: which one finds the contacts of two shapes, or of a shape and
// the terrain, and how many manifolds it may fill.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_PAIR_TABLE_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_PAIR_TABLE_H

#include "shaders/physics/shapes/shape_table.h"

// The separating axis test and face clipping; see narrowphase/box_box.glsl. The terrain's form of
// it is in terrain/gather.glsl.
#define ROUTINE_BOXES 0u
// One probe, the sphere's centre, against the distance of a rounded box.
#define ROUTINE_SPHERE 1u
// Each shape's probes against the other's signed distance; see narrowphase/collide_sdf.glsl and
// terrain/collide_terrain.glsl.
#define ROUTINE_PROBES 2u
// A shape against the triangles of a level; see levels/collide_level.glsl, and for a sphere or
// capsule levels/collide_round_level.comp.
#define ROUTINE_LEVEL 3u
// GJK and face clipping; see narrowphase/collide_convex.comp.
#define ROUTINE_CONVEX 4u
// Each child that is near takes its own routine; see compounds/find_child_pairs.comp.
#define ROUTINE_CHILDREN 5u
// Two capsules' ends and sides; see narrowphase/collide_capsules.comp.
#define ROUTINE_CAPSULES 6u

// The kernel that has a routine takes its pairs from one of these lists. One invocation can handle
// an analytic pair, and its kernel picks those out of the list of all pairs.
#define PAIR_LIST_ANALYTIC 0u
#define PAIR_LIST_PROBED 1u
#define PAIR_LIST_LEVELS 2u
#define PAIR_LIST_CONVEX 3u
#define PAIR_LIST_COMPOUNDS 4u

// A row has two sets of types, which the bodies may match in either order, and then the routine,
// its list and the manifolds. The last row that matches wins. A pair that matches none is of two
// convex shapes, and takes ROUTINE_CONVEX and one manifold. So a new convex shape needs no row.
// clang-format off
#define PAIR_TABLE(ROW) \
  ROW(CAPSULES,                  ROUNDED_BOX_SHAPES,   ROUTINE_PROBES,   PAIR_LIST_PROBED,    1u) \
  ROW(CAPSULES,                  CAPSULES,             ROUTINE_CAPSULES, PAIR_LIST_ANALYTIC,  1u) \
  ROW(SHAPE_SET(SHAPE_BOX),      SHAPE_SET(SHAPE_BOX), ROUTINE_BOXES,    PAIR_LIST_ANALYTIC,  1u) \
  ROW(SHAPE_SET(SHAPE_SPHERE),   ROUNDED_BOX_SHAPES,   ROUTINE_SPHERE,   PAIR_LIST_ANALYTIC,  1u) \
  ROW(SHAPE_SET(SHAPE_MESH),     ANY_SHAPE,            ROUTINE_PROBES,   PAIR_LIST_PROBED,    2u) \
  ROW(SHAPE_SET(SHAPE_LEVEL),    ANY_SHAPE,            ROUTINE_LEVEL,    PAIR_LIST_LEVELS,    2u) \
  ROW(SHAPE_SET(SHAPE_COMPOUND), ANY_SHAPE,            ROUTINE_CHILDREN, PAIR_LIST_COMPOUNDS, 2u)
// clang-format on

#define CAPSULES SHAPE_SET(SHAPE_CAPSULE)
#define ROUNDED_BOX_SHAPES shapes_with(TRAIT_ROUNDED_BOX, 0u)

STRUCT(PairRoutine) {
  uint32_t routine;
  uint32_t list;
  uint32_t manifolds;
};

// `both` is the set of the pair's types. `one` must have a single type, unless `other` has them
// all.
SHARED bool pair_matches(uint32_t both, uint32_t one, uint32_t other) {
  bool has_one = (both & one) != 0u;
  bool has_other = (one & ~other) == 0u || (both & other) != 0u;
  bool has_no_more = (both & ~(one | other)) == 0u;
  return has_one && has_other && has_no_more;
}

#define PAIR_MATCH(one, other, row_routine, row_list, row_manifolds)                               \
  matches = pair_matches(both, one, other);                                                        \
  found.routine = matches ? (row_routine) : found.routine;                                         \
  found.list = matches ? (row_list) : found.list;                                                  \
  found.manifolds = matches ? (row_manifolds) : found.manifolds;

SHARED PairRoutine pair_routine(uint32_t type_a, uint32_t type_b) {
  uint32_t both = SHAPE_SET(type_a) | SHAPE_SET(type_b);
  PairRoutine found = {ROUTINE_CONVEX, PAIR_LIST_CONVEX, 1u};
  bool matches;
  PAIR_TABLE(PAIR_MATCH)
  return found;
}

// For a body's pair with the terrain, and for that with the solid fields.
#define TERRAIN_MANIFOLDS 2u

SHARED uint32_t terrain_routine(uint32_t type) {
  return shape_has(type, TRAIT_FILLS_HULL) ? ROUTINE_BOXES
         : shape_has(type, TRAIT_CHILDREN) ? ROUTINE_CHILDREN
                                           : ROUTINE_PROBES;
}

#endif
