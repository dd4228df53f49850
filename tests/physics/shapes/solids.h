// The shapes and the grounds that the tests of cylinders, convex hulls and compounds combine.
#ifndef JOUNCE_TESTS_PHYSICS_SHAPES_SOLIDS_H
#define JOUNCE_TESTS_PHYSICS_SHAPES_SOLIDS_H

#include "tests/physics/support/fields.h"

typedef enum GroundKind {
  GROUND_BOX,
  GROUND_TERRAIN,
  GROUND_LEVEL,
  GROUND_FIELD,
  GROUND_HULL,
  GROUND_CYLINDER,
  GROUND_COMPOUND, // of flush tiles
  GROUND_MESH,
  GROUND_KINDS
} GroundKind;

#define GROUND_SIDE 24.0
#define GROUND_MIDDLE ((Vec){GROUND_SIDE / 2, 0, GROUND_SIDE / 2})

// A world with a floor of friction 1 at height 0, from the origin along +X and +Z. Those that have
// an inside are `thickness` thick. A gravity of zero is the default.
SceneWorld *world_with_ground(GroundKind kind, double thickness, Vec gravity);

// The corners of a box about `center`, as a convex hull.
const SceneShape *hull_box(Vec size, Vec center);
// Random points on an ellipsoid with these half axes. They are also written to `points`.
const SceneShape *hull_rock(SceneRandom *random, Vec half_axes, Vec *points, int count);

// A top of 2 x 0.1 x 2 m on four round legs at its corners. Its origin is between its feet.
#define TABLE_HEIGHT 1.0
const SceneShape *table_shape(void);

// Turns Y onto Z, so that a cylinder rolls along X.
#define LYING rotation_about(VEC_X, 90)

#endif
