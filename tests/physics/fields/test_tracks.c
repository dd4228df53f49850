// What tracks and crowds of fields answer, against formulas and brute force.
#include "tests/physics/support/fields.h"

// The range of a field that does not give its own.
static const double range = 10;

// Points, and what a single field of strength 1 must answer at each.
typedef struct ExpectedSamples {
  int count;
  Vec points[700];
  double clearances[700];
  Vec normals[700];
} ExpectedSamples;

static void expect_at(ExpectedSamples *expected, Vec point, double clearance, Vec normal) {
  ASSERT(expected->count < LENGTH(expected->points));
  expected->points[expected->count] = point;
  expected->clearances[expected->count] = clearance;
  expected->normals[expected->count++] = normal;
}

static void assert_samples(const SceneWorld *world, const ExpectedSamples *expected,
                           double tolerance) {
  const SampledField *samples = sample_fields(world, expected->points, expected->count);
  int in_range = 0;
  int wrong_directions = 0;
  for (int i = 0; i < expected->count; i++) {
    double clearance = expected->clearances[i];
    if (clearance < range - 0.01) {
      ASSERT_NEAR(samples[i].clearance, clearance, tolerance);
      double error = vec_distance(vec_of_floats(samples[i].direction), expected->normals[i]);
      wrong_directions += !(error < 5 * tolerance);
      in_range++;
    } else if (clearance > range + 0.01) {
      ASSERT(isinf(samples[i].clearance));
    }
    ASSERT_NEAR(samples[i].strength, clamped(1 - clearance / range, 0, 1), tolerance);
  }
  ASSERT_GT(in_range, 50);
  // Where two parts of a surface are equally near, the normal of either is right.
  ASSERT_LT(wrong_directions, 0.005 * in_range);
}

static Vec draw_near(SceneRandom *random, Polyline line, double reach) {
  Vec point = line.points[draw_integer(random, 0, line.count)];
  return vec_add(point, draw_vec(random, reach));
}

// A closed knot that passes near itself.
static Polyline knot(SceneRandom *random) {
  Polyline line = polyline_allocate(14);
  for (int i = 0; i < line.count; i++) {
    double angle = i * 2 * M_PI / line.count;
    line.points[i] =
        vec_add(vec(90 * sin(angle), 12 * cos(angle), 70 * sin(2 * angle)), draw_vec(random, 4));
  }
  return line;
}

SCENE_TEST(fields, a_tube_and_its_baked_grid_match_brute_force) {
  for (uint64_t seed = 1; seed <= 2; seed++) {
    SceneRandom random = {seed};
    Polyline line = knot(&random);
    Polyline spline = spline_through(line, true, 400);
    SceneWorld *world = scene_world();
    add_field(world, "tube: {points: %s, radius: 7, closed: true}", polyline_yaml(world, line));
    ExpectedSamples *inside = SCENE_NEW(ExpectedSamples, 1);
    Polyline outside = {0, SCENE_NEW(Vec, 700)};
    for (int i = 0; i < 700; i++) {
      Vec point = draw_near(&random, spline, 9);
      Vec inward = vec_sub(polyline_nearest(spline, point, NULL), point);
      double clearance = 7 - vec_length(inward);
      if (clearance > -1.99 && clearance < 6) {
        expect_at(inside, point, clearance, vec_unit(inward));
      } else if (clearance < -2.01) {
        outside.points[outside.count++] = point;
      }
    }
    assert_samples(world, inside, 4e-3);
    const SampledField *samples = sample_fields(world, outside.points, outside.count);
    for (int i = 0; i < outside.count; i++) {
      ASSERT(isinf(samples[i].clearance));
    }
    samples = sample_fields(world, line.points, line.count);
    for (int i = 0; i < line.count; i++) {
      ASSERT_NEAR(samples[i].clearance, 7, 2e-3);
    }
  }
}

SCENE_TEST(fields, a_flat_ribbon_and_its_baked_grid_match_brute_force) {
  const Vec points[] = {{0, 0, 0},   {10, 0, 40}, {50, 0, 70},
                        {90, 0, 50}, {95, 0, 10}, {60, 0, -25}};
  Polyline line = polyline_of(points, LENGTH(points));
  Polyline spline = spline_through(line, false, 400);
  SceneWorld *world = scene_world();
  add_field(world, "ribbon: {points: %s, width: 10}", polyline_yaml(world, line));
  ExpectedSamples *expected = SCENE_NEW(ExpectedSamples, 1);
  SceneRandom random = {3};
  for (int i = 0; i < 700; i++) {
    Vec point = draw_near(&random, spline, 16);
    Vec tangent;
    Vec away = vec_sub(point, polyline_nearest(spline, point, &tangent));
    Vec side = vec_cross(VEC_Y, tangent);
    away = vec_add_scaled(away, side, -clamped(vec_dot(away, side), -5, 5));
    expect_at(expected, point, vec_length(away), vec_unit(away));
  }
  assert_samples(world, expected, 6e-3);
}

SCENE_TEST_AT_ORIGIN(fields, a_banked_ring_is_a_cone_and_a_twisted_straight_a_helicoid) {
  SceneWorld *world = scene_world();
  const double bank = 0.5;
  Polyline ring = polyline_allocate(24);
  const char *banks = "";
  for (int i = 0; i < ring.count; i++) {
    ring.points[i] = vec(80 * cos(i * M_PI / 12), 0, 80 * sin(i * M_PI / 12));
    banks = scene_format("%s%g,", banks, bank);
  }
  add_field(world, "ribbon: {points: %s, width: 12, closed: true, banks: [%s]}",
            polyline_yaml(world, ring), banks);
  ExpectedSamples *cone = SCENE_NEW(ExpectedSamples, 1);
  SceneRandom random = {4};
  for (int i = 0; i < 300; i++) {
    double angle = draw_between(&random, 0, 7);
    double across = draw_between(&random, -5, 5);
    double height = draw_between(&random, 0.5, 4);
    // The ring runs clockwise, so its right side, which the bank lowers, is the inner one.
    Vec outward = vec(cos(angle), 0, sin(angle));
    Vec up = vec_add_scaled(vec(0, cos(bank), 0), outward, -sin(bank));
    Vec side = vec_add_scaled(vec(0, sin(bank), 0), outward, cos(bank));
    Vec on_surface = vec_add_scaled(vec_scale(outward, 80), side, across);
    expect_at(cone, vec_add_scaled(on_surface, up, height), height, up);
  }
  assert_samples(world, cone, 3e-3);

  Polyline straight = polyline_allocate(11);
  banks = "";
  for (int i = 0; i < straight.count; i++) {
    straight.points[i] = vec(500, 0, 20 * i);
    banks = scene_format("%s%g,", banks, 0.6 * i);
  }
  add_field(world, "ribbon: {points: %s, width: 12, banks: [%s]}", polyline_yaml(world, straight),
            banks);
  ExpectedSamples *helicoid = SCENE_NEW(ExpectedSamples, 1);
  for (int i = 0; i < 300; i++) {
    double across = draw_between(&random, -5, 5);
    double z = draw_between(&random, 25, 175);
    Vec on_surface = vec(500 + across * cos(0.03 * z), across * sin(0.03 * z), z);
    Vec normal = vec_unit(vec(-sin(0.03 * z), cos(0.03 * z), -0.03 * across));
    expect_at(helicoid, vec_add_scaled(on_surface, normal, 0.5), 0.5, normal);
  }
  assert_samples(world, helicoid, 4e-3);
}

SCENE_TEST(fields, the_grid_of_many_fields_matches_their_sum) {
  enum { SPHERES = 300, POINTS = 20000, REMOVED_EVERY = 5 };
  SceneWorld *world = scene_world();
  SceneRandom random = {5};
  Vec centers[SPHERES];
  double radii[SPHERES];
  uint32_t ids[SPHERES];
  for (int i = 0; i < SPHERES; i++) {
    centers[i] = draw_vec(&random, 150);
    radii[i] = i % 50 == 0 ? 70 : draw_between(&random, 1, 25);
    ids[i] = add_field_at(world, centers[i], "sphere: {radius: %.17g}", radii[i]);
  }
  for (int i = 0; i < SPHERES; i += 7) {
    centers[i] = vec_add(centers[i], vec(40, 40, 40));
    scene_request(world, "move_field", "field: %u, position: %s", ids[i],
                  scene_yaml_at(world, centers[i]));
  }
  int kept = 0;
  for (int i = 0; i < SPHERES; i++) {
    if (i % REMOVED_EVERY == 0) {
      remove_field(world, ids[i]);
    } else {
      centers[kept] = centers[i];
      radii[kept] = radii[i];
      ids[kept++] = ids[i];
    }
  }
  const Pb(WorldInfo) *info = scene_world_info(world);
  ASSERT(info->n_fields == (size_t)kept);
  ASSERT(memcmp(info->fields, ids, info->n_fields * sizeof *ids) == 0);

  Vec *points = SCENE_NEW(Vec, POINTS);
  for (int i = 0; i < POINTS; i++) {
    points[i] = draw_vec(&random, 170);
  }
  const SampledField *samples = sample_fields(world, points, POINTS);
  for (int i = 0; i < POINTS; i++) {
    Vec push = VEC_ZERO;
    double least = INFINITY;
    for (int j = 0; j < kept; j++) {
      Vec away = vec_sub(points[i], centers[j]);
      double clearance = vec_length(away) - radii[j];
      if (clearance < range) {
        push = vec_add_scaled(push, vec_unit(away), fmin(1 - clearance / range, 1));
        least = fmin(least, clearance);
      }
    }
    ASSERT_VEC_NEAR(vec_scale(vec_of_floats(samples[i].direction), samples[i].strength), push,
                    2e-3);
    if (least < range - 0.01) {
      ASSERT_NEAR(samples[i].clearance, least, 2e-3);
    }
  }
}

// Samples each branch along its whole length, 1.5 m over its floor.
static void check_split(const Polyline *branches, int count, bool are_tubes) {
  SceneWorld *world = scene_world();
  const char *yaml = "";
  for (int i = 0; i < count; i++) {
    yaml = scene_format("%s{%s, points: %s}},", yaml,
                        are_tubes ? "tube: {radius: 6" : "ribbon: {width: 12",
                        polyline_yaml(world, branches[i]));
  }
  add_field(world, "track: {branches: [%s]}", yaml);
  for (int i = 0; i < count; i++) {
    Polyline spline = spline_through(branches[i], false, 500);
    Polyline path = {spline.count - 10, spline.points + 5};
    for (int j = 0; j < path.count; j++) {
      path.points[j].y = are_tubes ? -4.5 : 1.5;
    }
    const SampledField *samples = sample_fields(world, path.points, path.count);
    for (int j = 0; j < path.count; j++) {
      ASSERT_RELATIVE(samples[j].clearance, 1.5, 0.1);
      ASSERT_RELATIVE(samples[j].strength, 0.85, 0.02);
      ASSERT_GT(samples[j].direction[1], 0.98);
      Vec previous = vec_of_floats(samples[j > 0 ? j - 1 : 0].direction);
      ASSERT_LT(vec_distance(vec_of_floats(samples[j].direction), previous), 0.01);
    }
  }
}

SCENE_TEST_AT_ORIGIN(fields, a_split_has_no_wall_in_its_mouth_and_no_doubled_lift) {
  const Polyline whole[] = {fork_branch(1), fork_branch(-1)};
  const Polyline trunk_apart[] = {
      {3, whole[0].points}, {5, whole[0].points + 2}, {5, whole[1].points + 2}};
  for (int are_tubes = 0; are_tubes < 2; are_tubes++) {
    check_split(whole, LENGTH(whole), are_tubes);
    check_split(trunk_apart, LENGTH(trunk_apart), are_tubes);
  }
}
