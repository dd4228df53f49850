// Both gatherers against a plain sampler, which knows nothing of features: it measures the height
// above the terrain of many points all over the hull.
#include <criterion/criterion.h>

#include "server/sim/lifecycle.h"
#include "shaders/physics/terrain/box_terrain_features.h"
#include "tests/support/car_world.h"
#include "tests/support/random.h"

enum { HULLS = 96, SAMPLES_ACROSS = 160 };

static const double half[] = {0.9, 0.5, 2.0};
// The sampler's points are up to 2.5 cm apart, so on these slopes it can miss a peak by this much.
static const double sampler_error = 0.01;

static double sample_lowest_gap(const TestTerrain *terrain, Motion motion) {
  double lowest = INFINITY;
  for (int face = 0; face < 6; face++) {
    for (int i = 0; i <= SAMPLES_ACROSS; i++) {
      for (int j = 0; j <= SAMPLES_ACROSS; j++) {
        double unit[] = {face % 2 == 0 ? -1 : 1, 2.0 * i / SAMPLES_ACROSS - 1,
                         2.0 * j / SAMPLES_ACROSS - 1};
        Vec3 local = {0};
        for (int k = 0; k < 3; k++) {
          int axis = (face / 2 + k) % 3;
          local.raw[axis] = (float)(unit[k] * half[axis]);
        }
        Vec3 arm = quat_rotate(motion.orientation, local);
        Point at = motion.position;
        lowest =
            fmin(lowest, at.y + arm.y - test_terrain_height(terrain, at.x + arm.x, at.z + arm.z));
      }
    }
  }
  return lowest;
}

// Half lie nearly flat on their roofs, where faces and edges touch, and half at any angle.
static Motion place_hull(const TestTerrain *terrain, Random *random, int number, double gap) {
  Motion motion = {.orientation = random_rotation(random)};
  if (number % 2 == 0) {
    Vec3 turn = v3_mul(random_vector(random, 1), v3(0.1f, 2, 0.1f));
    motion.orientation = quat_turn(quat_of(v3(0, 0, 1), 0), turn);
  }
  float side = (float)(terrain->map.cell_size * (terrain->map.columns - 1));
  motion.position.x = terrain->origin.x + random_between(random, 4, side - 4);
  motion.position.z = terrain->origin.z + random_between(random, 4, side - 4);
  motion.position.y = gap - sample_lowest_gap(terrain, motion);
  return motion;
}

typedef struct Finding {
  double lowest_gap; // measured straight down, as the sampler does
  int kinds[3];      // corners, edges, vertices
} Finding;

static double off_surface(const TestTerrain *terrain, Point center, Vec3 point) {
  return fabs(center.y + point.y -
              test_terrain_height(terrain, center.x + point.x, center.z + point.z));
}

static void read_keys(const TestTerrain *terrain, const CarWorld *fixture, BodyState body,
                      const uint64_t *keys, Finding *finding) {
  SweptHull hull = hull_sweep(model_hull(&fixture->car), body, v3_all(0), 1.0f / 60);
  Ground ground = test_terrain_ground(terrain, body.position);
  Point center = point_of_position(body.position);
  finding->lowest_gap = INFINITY;
  for (uint32_t quarter = 0; quarter < HULL_QUARTERS; quarter++) {
    if (keys[quarter] == KEY_NONE) {
      continue;
    }
    TerrainContact touch = terrain_contact_of_key(hull, ground, quarter, keys[quarter]);
    double depth = ((double)(keys[quarter] >> 32U) - 0x40000000) / KEY_STEPS_PER_METRE;
    cr_assert_float_eq(depth, touch.separation, 1e-4);
    // Its plane meets the terrain along the normal from the hull's surface, or straight below.
    Vec3 local = v3_abs(hull_local(hull, touch.point));
    cr_assert_float_eq(v3_max_component(v3_sub(local, hull.extent)), 0, 1e-4);
    Vec3 foot = v3_add_scaled(touch.point, touch.normal, -touch.separation);
    Vec3 below = v3_sub(touch.point, v3(0, touch.separation / touch.normal.y, 0));
    cr_assert_lt(fmin(off_surface(terrain, center, foot), off_surface(terrain, center, below)),
                 sampler_error, "feature %u at %g m, on cells of %g m",
                 (unsigned)(keys[quarter] & 31U), depth, terrain->map.cell_size);
    finding->lowest_gap = fmin(finding->lowest_gap, depth / touch.normal.y);
    uint32_t feature = keys[quarter] & 31U;
    finding->kinds[(feature >= FEATURE_FIRST_EDGE) + (feature == FEATURE_VERTEX)]++;
  }
}

static void check_land(Sim *sim, double cell_size, float roughness, Point origin,
                       Finding *finding) {
  // More than one tile each way.
  TestTerrain terrain = test_terrain_create(140, 140, cell_size, 1, roughness, origin);
  CarWorld fixture = car_world_create(sim, &terrain, (Point){0});
  Random random = random_seeded(5);
  const double gaps[] = {-0.03, 0, 0.015, 0.2};
  uint64_t ids[HULLS];
  BodyState bodies[HULLS];
  for (int i = 0; i < HULLS; i++) {
    ids[i] = car_world_spawn(&fixture, place_hull(&terrain, &random, i, gaps[i / 2 % 4]));
    bodies[i] = car_world_read_back(&fixture, ids[i]).state.body;
  }
  car_world_step(&fixture, 1);
  for (int i = 0; i < HULLS; i++) {
    read_keys(&terrain, &fixture, bodies[i], car_world_read_back(&fixture, ids[i]).gathered,
              finding);
    double gap = gaps[i / 2 % 4];
    if (gap > 2 * HULL_MARGIN) {
      cr_assert(isinf(finding->lowest_gap), "hull %d is clear, yet has a contact", i);
    } else {
      cr_assert_float_eq(finding->lowest_gap, gap, sampler_error, "cell %g, hull %d: %g for %g",
                         cell_size, i, finding->lowest_gap, gap);
    }
  }
  car_world_destroy(&fixture);
  test_terrain_destroy(&terrain);
}

static void check_gatherer(Gatherer gatherer) {
  Sim *sim = test_sim_create(gatherer);
  Finding finding = {0};
  check_land(sim, 0.3, 0.12f, (Point){0}, &finding);
  check_land(sim, 1, 0.4f, (Point){8000.4, 0, -8000.3}, &finding);
  check_land(sim, 4, 1, (Point){0}, &finding);
  for (int kind = 0; kind < 3; kind++) {
    cr_assert_gt(finding.kinds[kind], 20, "feature kind %d was hardly tested", kind);
  }
  sim_destroy(sim);
}

Test(gather, compute_finds_what_the_sampler_finds) { check_gatherer(GATHERER_COMPUTE); }

Test(gather, the_render_pass_finds_what_the_sampler_finds) { check_gatherer(GATHERER_RASTER); }
