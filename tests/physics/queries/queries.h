// Casts, ground queries and overlaps, and checks of their answers against brute force. Positions
// are relative to the world's origin.
#ifndef JOUNCE_TESTS_PHYSICS_QUERIES_QUERIES_H
#define JOUNCE_TESTS_PHYSICS_QUERIES_QUERIES_H

#include "tests/physics/queries/brute_force.h"

#define MM 0.001
#define VEC_DOWN ((Vec){0, -1, 0})

typedef struct TestRay {
  Vec origin;
  Vec direction;
  double max_distance;
  uint64_t ignored_body;
} TestRay;

// A row of a Hits reply.
typedef struct HitRow {
  float distance;
  float normal[3];
  uint64_t body;
} HitRow;

// A row of a Ground reply.
typedef struct GroundRow {
  double height;
  float normal[3];
  float friction;
  uint64_t body;
} GroundRow;

// The request, for a test that changes it or expects a refusal.
Pb(Cast) * cast_request(const SceneWorld *world, const TestRay *rays, int count, double radius);
const HitRow *hits_of(const Pb(ServerMessage) * reply);
const HitRow *cast_many(const SceneWorld *world, const TestRay *rays, int count, double radius);
HitRow sphere_cast(const SceneWorld *world, Vec origin, Vec direction, double max_distance,
                   double radius);
HitRow raycast(const SceneWorld *world, Vec origin, Vec direction, double max_distance);

const GroundRow *find_ground(const SceneWorld *world, const Vec *points, int count);
// Looks from above everything.
double ground_height(const SceneWorld *world, double x, double z);

const Pb(Overlaps) * overlap(const SceneWorld *world, const SceneShape *shape, Vec position);

// Its direction is a unit vector that a float holds.
TestRay ray_towards(Vec origin, Vec target, double max_distance);

// A box, sphere or capsule at the origin, as both the server and the reference know it.
typedef struct ExactShape {
  const SceneShape *shape;
  Vec half_size;
  double radius;
} ExactShape;

// `number` chooses the kind. It reaches up to about `size` metres from its centre.
ExactShape draw_exact_shape(SceneRandom *random, int number, double size);

// The count of rays or volumes in a check.
static inline int query_count(void) { return quick_or_full(200, 500); }

// Each hit must lie between those of a ball that is `slack` larger and one that is `slack` smaller.
// If that is MM the pieces are exact, and normals are checked too.
void check_casts(const SceneWorld *world, ConvexPieces pieces, const TestRay *rays, int count,
                 double radius, double slack);
// Puts a random shape of `size` at each position. Its bodies must likewise lie between those of a
// larger and a smaller shape.
void check_overlaps(const SceneWorld *world, ConvexPieces pieces, const Vec *positions, int count,
                    double size, double slack);

#endif
