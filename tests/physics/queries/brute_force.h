// A reference for queries, which knows a convex piece only by its nearest point to any other.
//
// The distance to such a piece is convex along a line, so a bisection finds where a ball first
// touches it. Projecting back and forth between two pieces finds the gap between them.
#ifndef JOUNCE_TESTS_PHYSICS_QUERIES_BRUTE_FORCE_H
#define JOUNCE_TESTS_PHYSICS_QUERIES_BRUTE_FORCE_H

#include "tests/physics/support/cases.h"

// A triangle or a box, grown by a radius. A box with no width is a sphere's or a capsule's core.
typedef struct ConvexPiece {
  uint64_t body; // 0 for terrain
  bool is_triangle;
  Vec center;
  double radius;
  double core_reach; // from the centre to the furthest corner
  Vec corners[3];    // of a triangle
  Rotation orientation;
  Vec half_size; // of a box
} ConvexPiece;

typedef struct ConvexPieces {
  int count;
  ConvexPiece *items;
} ConvexPieces;

ConvexPiece convex_box(uint64_t body, Vec center, Rotation orientation, Vec half_size,
                       double radius);
ConvexPieces convex_triangles(uint64_t body, SceneMesh mesh);
// The surface that docs/build-a-game/worlds.md defines.
SceneMesh terrain_mesh(const SceneTerrain *terrain);

// In these, `growth` is added to the piece's radius. A negative one shrinks a box too.

// From the piece's surface. It is negative only within the radius.
double convex_distance(const ConvexPiece *piece, Vec point);
// How far a ray with a unit direction goes until it touches the piece. Infinite for a miss.
double convex_first_touch(const ConvexPiece *piece, double growth, Vec origin, Vec direction,
                          double max_distance);

// The true gap lies between the two.
typedef struct GapBounds {
  double least;
  double most;
} GapBounds;

GapBounds convex_gap(const ConvexPiece *volume, double growth, const ConvexPiece *piece);

#endif
