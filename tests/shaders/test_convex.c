// GJK, portal refinement and face clipping, against brute force in double precision: the nearest of
// all vertices, edges and triangles for a distance, and the separating axis test for an overlap.
#include <criterion/criterion.h>

#include "server/cooking/hull_words.h"
#include "shaders/physics/collision/convex_manifold.h"
#include "shaders/physics/collision/shape_sweep.h"
#include "tests/support/random.h"

enum { PAIRS = 300, MAX_POINTS = 24, DIRECTIONS = 2000 };

typedef struct TestHull {
  ConvexHull hull;
  Bytes words;
  PlacedShape placed;
  Quat orientation;
} TestHull;

// Some are lumps, some plates and some needles.
static TestHull draw_hull(Random *random) {
  Point points[MAX_POINTS];
  uint32_t count = 4 + random_below(random, MAX_POINTS - 3);
  Vec3 stretch =
      v3(1, random_below(random, 3) == 0 ? 0.1f : 0.8f, random_below(random, 3) == 0 ? 0.1f : 0.6f);
  for (uint32_t i = 0; i < count; i++) {
    points[i] = point_of_vector(v3_mul(v3_unit(random_vector(random, 1)), stretch));
  }
  TestHull drawn = {.orientation = random_rotation(random)};
  Status status;
  cr_assert(convex_hull_find(points, count, CONVEX_HULL_MAX_VERTICES, &drawn.hull, &status), "%s",
            status.message);
  SdfRef grid = {.sides = hull_words_append(&drawn.hull, 1, &drawn.words), .voxel_size = 1};
  drawn.placed = (PlacedShape){
      shape_geometry(SHAPE_CONVEX_HULL,
                     vector_of_point(shape_measures_extent(&drawn.hull.measures)), 0, grid),
      quat_axes(drawn.orientation), v3_all(0)};
  drawn.placed.geometry.pool = (const uint32_t *)drawn.words.data;
  return drawn;
}

static Point corner_of(const TestHull *shape, const HullFace *face, uint32_t number) {
  Point local = shape->hull.vertices[convex_hull_corner(&shape->hull, face, number)];
  return point_add_scaled(point_of_vector(shape->placed.center),
                          point_rotate(shape->orientation, local), 1);
}

#define FOR_CORNERS(shape, face, i)                                                                \
  for (const HullFace *(face) = (shape)->hull.faces;                                               \
       (face) < (shape)->hull.faces + (shape)->hull.face_count; (face)++)                          \
    for (uint32_t(i) = 0; (i) < (face)->corner_count; (i)++)

static double point_to_segment(Point point, Point start, Point end) {
  Point span = point_sub(end, start);
  double along =
      clamp_double(point_dot(point_sub(point, start), span) / point_dot(span, span), 0, 1);
  return point_length(point_sub(point_add_scaled(start, span, along), point));
}

// Infinite unless the nearest points are inside both.
static double segment_to_segment(Point p, Point p_end, Point q, Point q_end) {
  Point u = point_sub(p_end, p);
  Point v = point_sub(q_end, q);
  Point normal = point_cross(u, v);
  double s = point_dot(point_cross(point_sub(q, p), v), normal) / point_dot(normal, normal);
  double t = point_dot(point_cross(point_sub(q, p), u), normal) / point_dot(normal, normal);
  return s >= 0 && s <= 1 && t >= 0 && t <= 1 ? fabs(point_dot(point_sub(q, p), point_unit(normal)))
                                              : INFINITY;
}

// Infinite unless the point is over the face.
static double point_to_face(Point point, const TestHull *shape, const HullFace *face) {
  Point normal = point_rotate(shape->orientation, face->normal);
  Point start = point;
  for (uint32_t i = 0; i < face->corner_count; i++) {
    start = corner_of(shape, face, i);
    if (point_dot(
            point_cross(point_sub(corner_of(shape, face, i + 1), start), point_sub(point, start)),
            normal) < 0) {
      return INFINITY;
    }
  }
  return fabs(point_dot(point_sub(point, start), normal));
}

static double surface_distance(const TestHull *a, const TestHull *b) {
  double least = INFINITY;
  FOR_CORNERS(a, face, i) {
    Point p = corner_of(a, face, i);
    Point p_end = corner_of(a, face, i + 1);
    FOR_CORNERS(b, other, j) {
      Point q = corner_of(b, other, j);
      Point q_end = corner_of(b, other, j + 1);
      least = fmin(fmin(least, segment_to_segment(p, p_end, q, q_end)),
                   fmin(point_to_segment(p, q, q_end), point_to_segment(q, p, p_end)));
      least = j == 0 ? fmin(least, point_to_face(p, b, other)) : least;
      least = i == 0 ? fmin(least, point_to_face(q, a, face)) : least;
    }
  }
  return least;
}

static double reach_along(const TestHull *shape, Point direction) {
  Point local = point_rotate(quat_inverse(shape->orientation), direction);
  double farthest = -INFINITY;
  for (uint32_t i = 0; i < shape->hull.vertex_count; i++) {
    farthest = fmax(farthest, point_dot(shape->hull.vertices[i], local));
  }
  return farthest + point_dot(point_of_vector(shape->placed.center), direction);
}

static double gap_along(const TestHull *a, const TestHull *b, Point normal) {
  return -reach_along(a, point_scaled(normal, -1)) - reach_along(b, normal);
}

// It is the overlap, negated, if there is one.
static double widest_axis_gap(const TestHull *a, const TestHull *b) {
  double widest = -INFINITY;
  FOR_CORNERS(a, face, i) {
    widest =
        fmax(widest, gap_along(a, b, point_scaled(point_rotate(a->orientation, face->normal), -1)));
    FOR_CORNERS(b, other, j) {
      Point across = point_cross(point_sub(corner_of(a, face, i + 1), corner_of(a, face, i)),
                                 point_sub(corner_of(b, other, j + 1), corner_of(b, other, j)));
      widest = fmax(widest, gap_along(a, b, point_unit(across)));
      widest = i + j == 0
                   ? fmax(widest, gap_along(a, b, point_rotate(b->orientation, other->normal)))
                   : widest;
    }
  }
  return widest;
}

static void free_pair(TestHull *a, TestHull *b) {
  bytes_free(&a->words);
  bytes_free(&b->words);
}

Test(convex, the_distance_of_random_hulls_is_that_of_their_nearest_features) {
  Random random = random_seeded(1);
  for (int i = 0; i < PAIRS; i++) {
    TestHull a = draw_hull(&random);
    TestHull b = draw_hull(&random);
    a.placed.center = v3_scale(v3_unit(random_vector(&random, 1)), 2.2f);
    // Every other pair is brought to a fraction of a millimetre.
    Separation first = convex_separation(a.placed, b.placed, 10, true);
    a.placed.center =
        v3_add_scaled(a.placed.center, first.normal, i % 2 == 0 ? 0 : 3e-4f - first.distance);
    Separation found = convex_separation(a.placed, b.placed, 10, true);
    cr_assert_float_eq(found.distance, surface_distance(&a, &b), 2e-5, "pair %d", i);
    cr_assert_float_eq(found.distance, gap_along(&a, &b, point_of_vector(found.normal)), 1e-5,
                       "pair %d", i);
    Vec3 on_b = v3_add_scaled(found.point, found.normal, -found.distance);
    cr_assert_float_eq(placed_distance(a.placed, found.point).distance, 0, 1e-4, "pair %d", i);
    cr_assert_float_eq(placed_distance(b.placed, on_b).distance, 0, 1e-3, "pair %d", i);
    free_pair(&a, &b);
  }
}

Test(convex, a_shallow_overlap_is_the_least_on_any_separating_axis) {
  Random random = random_seeded(2);
  for (int i = 0; i < PAIRS; i++) {
    TestHull a = draw_hull(&random);
    TestHull b = draw_hull(&random);
    a.placed.center = v3_scale(v3_unit(random_vector(&random, 1)), 2.2f);
    Separation first = convex_separation(a.placed, b.placed, 10, true);
    float depth = i % 2 == 0 ? 1e-5f : 0.002f;
    a.placed.center = v3_add_scaled(a.placed.center, first.normal, -depth - first.distance);
    Separation found = convex_separation(a.placed, b.placed, 10, true);
    // Beside an edge the search may end on the other of two faces, which is about as shallow.
    cr_assert_float_eq(found.distance, fmin(widest_axis_gap(&a, &b), 0), 0.5 * depth + 1e-5,
                       "pair %d: %g, %g", i, (double)found.distance, widest_axis_gap(&a, &b));
    cr_assert_float_eq(found.distance, gap_along(&a, &b, point_of_vector(found.normal)), 1e-5,
                       "pair %d", i);
    free_pair(&a, &b);
  }
}

Test(convex, a_deep_overlap_is_left_by_the_normal_found) {
  Random random = random_seeded(3);
  for (int i = 0; i < PAIRS; i++) {
    TestHull a = draw_hull(&random);
    TestHull b = draw_hull(&random);
    a.placed.center = v3_add(v3_sub(placed_interior(b.placed), placed_interior(a.placed)),
                             random_vector(&random, i % 2 == 0 ? 0 : 0.001f));
    Separation found = convex_separation(a.placed, b.placed, 10, true);
    cr_assert(found.is_found && found.distance < 0, "pair %d", i);
    cr_assert_float_eq(found.distance, gap_along(&a, &b, point_of_vector(found.normal)), 1e-5,
                       "pair %d", i);
    free_pair(&a, &b);
  }
}

Test(convex, a_sweep_ends_where_the_hulls_first_touch) {
  Random random = random_seeded(4);
  int hits = 0;
  for (int i = 0; i < PAIRS; i++) {
    TestHull a = draw_hull(&random);
    TestHull b = draw_hull(&random);
    Vec3 start = a.placed.center = v3_scale(v3_unit(random_vector(&random, 1)), 5);
    Vec3 direction = v3_unit(v3_sub(random_vector(&random, 1), start));
    SweepHit hit = shape_sweep(a.placed, b.placed, direction, 10, 0);
    for (int step = 0; step < 100 && 0.1f * (float)step < hit.distance; step++) {
      cr_assert_gt(
          convex_separation(placed_moved(a.placed, v3_scale(direction, 0.1f * (float)step)),
                            b.placed, 10, true)
              .distance,
          -1e-5f);
    }
    if (hit.distance < SWEEP_MISSED) {
      a.placed.center = v3_add_scaled(start, direction, hit.distance);
      cr_assert_lt(surface_distance(&a, &b), 2 * SWEEP_TOLERANCE, "pair %d", i);
      cr_assert_float_eq(gap_along(&a, &b, point_of_vector(hit.normal)), 0, 1e-3, "pair %d", i);
      hits++;
    }
    free_pair(&a, &b);
  }
  cr_assert(hits > PAIRS / 4 && hits < PAIRS);
}

static PlacedShape exact_shape(uint32_t type, Vec3 extent, Quat orientation, Vec3 center) {
  return placed_rounded_box(type, extent, 0, quat_axes(orientation), center);
}

// A cylinder's lowest point is its radius times the sine of its tilt, and half its height times the
// cosine, down.
Test(convex, a_cylinder_meets_a_wide_floor_with_its_lowest_point) {
  Random random = random_seeded(5);
  PlacedShape floor =
      exact_shape(SHAPE_BOX, v3(5000, 1, 5000), quat_of(v3_all(0), 1), v3(700, -1, -2000));
  for (int i = 0; i < DIRECTIONS; i++) {
    Quat lying =
        quat_multiply(quat_turn(quat_of(v3_all(0), 1), v3(0, random_between(&random, -1, 1), 0)),
                      quat_unit(quat_of(v3(1, 0, 0), 1)));
    Quat orientation =
        i % 3 == 0 ? lying : (i % 3 == 1 ? quat_of(v3_all(0), 1) : random_rotation(&random));
    Vec3 axis = quat_axes(orientation).y;
    float gap = random_between(&random, -0.003f, 0.003f);
    float height = 0.3f * hypotf(axis.x, axis.z) + 0.45f * fabsf(axis.y) + gap;
    PlacedShape cylinder =
        exact_shape(SHAPE_CYLINDER, v3(0.3f, 0.45f, 0.3f), orientation, v3(0, height, 0));
    ConvexManifold manifold = convex_collide(cylinder, floor, v3_all(0), 0.02f, true);
    cr_assert(i % 3 == 2 ? manifold.count > 0 : manifold.count == (i % 3 == 0 ? 2 : 4),
              "case %d: %u", i, manifold.count);
    cr_assert_lt(hypotf(manifold.normal.x, manifold.normal.z), 2e-4f, "case %d", i);
    float lowest = INFINITY;
    for (uint32_t j = 0; j < manifold.count; j++) {
      PatchPoint point = manifold_point_at(manifold, j);
      cr_assert_float_eq(point.point.y, point.separation, 1e-4f, "case %d", i);
      lowest = fminf(lowest, point.separation);
    }
    cr_assert_float_eq(lowest, gap, MANIFOLD_DEPTH_GAIN, "case %d", i);
  }
}

// The patch of two equal squares that are turned against each other holds the middle, well inside.
Test(convex, stacked_faces_get_four_points_around_their_middle) {
  Random random = random_seeded(6);
  for (int i = 0; i < DIRECTIONS; i++) {
    Quat turn =
        quat_turn(quat_of(v3_all(0), 1), v3(0, i < 2 ? 0 : random_between(&random, -1, 1), 0));
    uint32_t type = i % 2 == 0 ? SHAPE_BOX : SHAPE_CYLINDER;
    PlacedShape below = exact_shape(type, v3_all(0.5f), quat_of(v3_all(0), 1), v3(0, -0.5f, 0));
    PlacedShape above = exact_shape(type, v3_all(0.5f), turn,
                                    v3(0, 0.5f + random_between(&random, -1e-3f, 1e-3f), 0));
    ConvexManifold manifold = convex_collide(above, below, v3_all(0), 0.02f, true);
    cr_assert_eq(manifold.count, 4, "case %d", i);
    cr_assert_gt(manifold.normal.y, 0.999999f, "case %d", i);
    cr_assert_gt(spanned_area(manifold.first.point, manifold.second.point, manifold.third.point,
                              manifold.fourth.point, manifold.normal),
                 2 * 0.42f, "case %d", i);
  }
}
