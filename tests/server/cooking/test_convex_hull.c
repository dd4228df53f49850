// Finding convex hulls, against formulas.
#include <criterion/criterion.h>

#include "server/cooking/convex_hull.h"
#include "tests/support/random.h"

enum { MANY = 3000 };

static ConvexHull hull_of(const Point *points, size_t count, uint32_t max_vertices) {
  ConvexHull hull;
  Status status;
  cr_assert(convex_hull_find(points, count, max_vertices, &hull, &status), "%s", status.message);
  cr_assert_leq(hull.vertex_count, max_vertices);
  cr_assert_eq(hull.vertex_count + hull.face_count, hull.corner_count / 2 + 2, "Euler's formula");
  return hull;
}

static void assert_refused(const Point *points, size_t count, const char *words) {
  ConvexHull hull;
  Status status;
  cr_assert_not(convex_hull_find(points, count, CONVEX_HULL_MAX_VERTICES, &hull, &status));
  cr_assert_str_eq(status.field, "points");
  cr_assert_not_null(strstr(status.message, words), "%s", status.message);
}

// A grid of 7 a side, each point twice, turned and rounded to floats.
Test(convex_hull, a_box_of_many_points_has_eight_vertices_and_six_faces) {
  Random random = random_seeded(1);
  for (int turn = 0; turn < 30; turn++) {
    Quat orientation = turn == 0 ? quat_of(v3_all(0), 1) : random_rotation(&random);
    Point points[2 * 343];
    for (int i = 0; i < 2 * 343; i++) {
      const int steps[] = {i % 7, i / 7 % 7, i / 49 % 7};
      points[i] = point_of_vector(vector_of_point(
          point_rotate(orientation, (Point){steps[0] / 6.0, steps[1] / 3.0, steps[2] / 2.0})));
    }
    ConvexHull hull = hull_of(points, (size_t)2 * 343, CONVEX_HULL_MAX_VERTICES);
    cr_assert(hull.vertex_count == 8 && hull.face_count == 6 && hull.error == 0, "%u, %u",
              hull.vertex_count, hull.face_count);
    cr_assert_float_eq(hull.measures.volume, 6, 1e-5);
    cr_assert_lt(point_length(point_sub(hull.measures.center_of_mass,
                                        point_rotate(orientation, (Point){0.5, 1, 1.5}))),
                 1e-5);
    Point axis = point_rotate(orientation, (Point){1, 0, 0});
    const double along[] = {axis.x, axis.y, axis.z};
    double moment = 0;
    for (int i = 0; i < 9; i++) {
      moment += along[i / 3] * hull.measures.inertia[i / 3][i % 3] * along[i % 3];
    }
    cr_assert_float_eq(moment, 6 * (2 * 2 + 3 * 3) / 12.0, 1e-4);
  }
}

// About its corner, it has moments of 1/30 and products of -1/120.
Test(convex_hull, the_corner_of_a_cube_far_out_has_its_mass_properties) {
  const Point points[] = {{1e6, 0, 0}, {1e6 + 1, 0, 0}, {1e6, 1, 0}, {1e6, 0, 1}};
  ShapeMeasures measures = hull_of(points, 4, 4).measures;
  cr_assert_float_eq(measures.volume, 1.0 / 6, 1e-12);
  cr_assert_lt(point_length(point_sub(measures.center_of_mass, (Point){1e6 + 0.25, 0.25, 0.25})),
               1e-9);
  cr_assert_float_eq(measures.inertia[1][1], 1.0 / 30 - 2 * 0.0625 / 6, 1e-12);
  cr_assert_float_eq(measures.inertia[0][2], -1.0 / 120 + 0.0625 / 6, 1e-12);
}

// The points are on a unit sphere, so the farthest is about as far out as the nearest plane is in.
Test(convex_hull, a_sphere_is_simplified_with_its_error_stated) {
  Random random = random_seeded(2);
  Point points[MANY];
  for (int i = 0; i < MANY; i++) {
    points[i] = point_unit(point_of_vector(random_vector(&random, 1)));
  }
  cr_assert_eq(hull_of(points, CONVEX_HULL_MAX_VERTICES, CONVEX_HULL_MAX_VERTICES).error, 0);
  const uint32_t limits[] = {4, 5, 20, CONVEX_HULL_MAX_VERTICES};
  for (size_t i = 0; i < 4; i++) {
    ConvexHull hull = hull_of(points, MANY, limits[i]);
    cr_assert_eq(hull.vertex_count, limits[i]);
    double nearest_plane = INFINITY;
    for (const HullFace *face = hull.faces; face < hull.faces + hull.face_count; face++) {
      nearest_plane =
          fmin(nearest_plane,
               face->offset + point_dot(face->normal, shape_measures_middle(&hull.measures)));
    }
    cr_assert_float_eq(hull.error, 1 - nearest_plane, 0.01, "%u: %g", limits[i], hull.error);
    cr_assert(limits[i] < CONVEX_HULL_MAX_VERTICES || hull.error < 0.08, "%g", hull.error);
  }
}

Test(convex_hull, points_that_enclose_nothing_are_refused) {
  Random random = random_seeded(3);
  Quat orientation = random_rotation(&random);
  Point flat[50];
  Point line[50];
  Point same[50];
  for (int i = 0; i < 50; i++) {
    Vec3 point = random_vector(&random, 1);
    flat[i] = point_rotate(orientation, (Point){point.x, 1e-5 * point.y, point.z});
    line[i] = point_rotate(orientation, (Point){point.x, 0, 0});
    same[i] = (Point){3, 4, 5};
  }
  assert_refused(flat, 50, "in a plane");
  assert_refused(line, 50, "on a line");
  assert_refused(same, 50, "in one place");
  assert_refused(flat, 3, "a hull takes 4");
  const double wrong[] = {NAN, INFINITY, 1e30};
  for (size_t i = 0; i < 3; i++) {
    flat[7].y = wrong[i];
    assert_refused(flat, 50, "point 7");
  }
}

// Rings of points with noise near the distance at which faces merge are the hardest for Qhull.
Test(convex_hull, noisy_prisms_give_a_whole_hull) {
  Random random = random_seeded(4);
  for (int turn = 0; turn < 200; turn++) {
    Point points[200];
    uint32_t sides = 3 + random_below(&random, 98);
    float noise = powf(10, random_between(&random, -7, -3));
    double height = pow(10, random_between(&random, -2.5f, 0.5f));
    for (uint32_t i = 0; i < 2 * sides; i++) {
      double angle = 2 * M_PI * i / sides;
      points[i] = point_add_scaled((Point){cos(angle), i < sides ? 0 : height, sin(angle)},
                                   point_of_vector(random_vector(&random, noise)), 1);
    }
    ConvexHull hull = hull_of(points, 2 * (size_t)sides, CONVEX_HULL_MAX_VERTICES);
    double volume = sides / 2.0 * sin(2 * M_PI / sides) * height;
    cr_assert_float_eq(hull.measures.volume, volume,
                       (hull.error + 2 * noise + 1e-4) * 2 * M_PI * (1 + height), "case %d", turn);
  }
}
