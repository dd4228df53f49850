// Casts and ground queries on terrain, against the documented surface and brute force.
#include "tests/physics/queries/queries.h"

// Its heights are random, within `amplitude` of 0.
static SceneTerrain *rough_terrain(int rows, int columns, double cell_size, double amplitude) {
  SceneRandom random = {1};
  SceneTerrain *terrain =
      scene_terrain((columns - 1) * cell_size, (rows - 1) * cell_size, cell_size);
  ASSERT(terrain->rows == rows && terrain->columns == columns);
  SCENE_SET_HEIGHTS(terrain, draw_between(&random, -amplitude, amplitude));
  return terrain;
}

// The point of the surface at a column and a row that are counted in half cells.
static Vec surface_point(const SceneTerrain *terrain, int half_columns, int half_rows) {
  // The diagonal of a cell joins its first and its last sample.
  double first = terrain->heights[half_rows / 2 * terrain->columns + half_columns / 2];
  double last = terrain->heights[(half_rows + 1) / 2 * terrain->columns + (half_columns + 1) / 2];
  return vec(half_columns / 2.0 * terrain->cell_size, (first + last) / 2,
             half_rows / 2.0 * terrain->cell_size);
}

static void check_rays_down(int rows, int columns, double cell_size) {
  // Its slopes reach 8 in 1.
  const SceneTerrain *terrain = rough_terrain(rows, columns, cell_size, 4 * cell_size);
  SceneWorld *world = scene_world(.terrain = terrain);
  const double top = 200.3;
  int across = 2 * columns - 1;
  int count = across * (2 * rows - 1);
  int stride = quick_or_full(7, 1);
  TestRay *rays = SCENE_NEW(TestRay, count);
  double *expected = SCENE_NEW(double, count);
  Vec *from_above = SCENE_NEW(Vec, count);
  int ground_count = 0;
  for (int i = 0; i < count; i++) {
    Vec point = surface_point(terrain, i % across, i / across);
    expected[i] = point.y;
    rays[i] = (TestRay){{point.x, top, point.z}, VEC_DOWN, 1000, 0};
    if (i % stride == 0) {
      from_above[ground_count++] = vec(point.x, INFINITY, point.z);
    }
  }
  const HitRow *hits = cast_many(world, rays, count, 0);
  const GroundRow *ground = find_ground(world, from_above, ground_count);
  for (int i = 0; i < count; i++) {
    ASSERT_NEAR(top - hits[i].distance, expected[i], MM);
    ASSERT_GT(hits[i].normal[1], 0);
    ASSERT(hits[i].body == 0);
    if (i % stride == 0) {
      ASSERT_NEAR(ground[i / stride].height, expected[i], MM);
    }
  }
}

SCENE_TEST(queries, rays_down_at_every_vertex_edge_and_diagonal_hit_the_terrain) {
  check_rays_down(66, 65, 1);
  check_rays_down(3, 8192, 0.9731);
  check_rays_down(130, 2, 0.05);
  check_rays_down(5, 7, 31.7);
}

SCENE_TEST(queries, past_the_border_there_is_no_ground) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(10, 20, 1));
  const double beyond[][2] = {{-MM, 5}, {10 + MM, 5}, {5, -MM}, {5, 20 + MM}, {1e5, -1e5}};
  for (int i = 0; i < LENGTH(beyond); i++) {
    ASSERT(ground_height(world, beyond[i][0], beyond[i][1]) == -INFINITY);
  }
}

SCENE_TEST(queries, casts_meet_the_terrain_from_above_below_and_outside) {
  const SceneTerrain *terrain = rough_terrain(12, 70, 0.7, 0.8);
  SceneWorld *world = scene_world(.terrain = terrain);
  ConvexPieces pieces = convex_triangles(0, terrain_mesh(terrain));
  SceneRandom random = {3};
  int count = query_count();
  TestRay *rays = SCENE_NEW(TestRay, count);
  for (int i = 0; i < count; i++) {
    Vec origin = draw_in_box(&random, vec(-8, -6, -8), vec(56, 8, 16));
    rays[i] = ray_towards(origin, draw_in_box(&random, vec(-1, -1, -1), vec(50, 1, 9)), 40);
  }
  check_casts(world, pieces, rays, count, 0, MM);
  check_casts(world, pieces, rays, count, 0.02, MM);
  check_casts(world, pieces, rays, count, 0.4, MM);
  check_casts(world, pieces, rays, count / 4, 2.5, MM);
}

// The cast stays 2 cm over a slope, where maximum heights rule out nothing, up to a wall.
SCENE_TEST(queries, a_cast_that_grazes_kilometres_of_slope_keeps_its_precision) {
  SceneTerrain *terrain = scene_terrain(8191, 4, 1);
  SCENE_SET_HEIGHTS(terrain, x / 8 + (x > 8000 ? 4 : 0));
  SceneWorld *world = scene_world(.terrain = terrain);
  const Vec uphill = {8, 1, 0};
  const Vec wall_normal = vec_unit(vec(-4.125, 1, 0));
  const double radii[] = {0, 0.5};
  for (int i = 0; i < LENGTH(radii); i++) {
    Vec start = vec_add_scaled(vec(-800, -100, 2), vec_unit(vec(-1, 8, 0)), radii[i] + 0.02);
    double gap = vec_dot(wall_normal, vec_sub(start, vec(8000, 1000, 2))) - radii[i];
    HitRow hit = sphere_cast(world, start, uphill, 1e9, radii[i]);
    ASSERT_NEAR(hit.distance, gap / -vec_dot(wall_normal, vec_unit(uphill)), 2 * MM);
    ASSERT_VEC_NEAR(vec_of_floats(hit.normal), wall_normal, 1e-4);
    ASSERT(isinf(sphere_cast(world, vec_sub(start, vec(0, 2, 0)), uphill, 1e9, radii[i]).distance));
  }
}

SCENE_TEST(queries, no_slanting_ray_from_far_away_slips_between_cells) {
  enum { SIDE = 70, COUNT = SIDE * SIDE };
  const SceneTerrain *terrain = rough_terrain(40, 40, 0.37, 0.12);
  SceneWorld *world = scene_world(.terrain = terrain);
  SceneRandom random = {6};
  TestRay *rays = SCENE_NEW(TestRay, COUNT);
  for (int i = 0; i < COUNT; i++) {
    rays[i] = ray_towards(vec(0, 2.5, 0), draw_direction(&random), 4000);
    Vec target = surface_point(terrain, 4 + i % SIDE, 4 + i / SIDE);
    rays[i].origin = vec_add_scaled(target, vec_unit(rays[i].direction), -3000);
  }
  const HitRow *hits = cast_many(world, rays, COUNT, 0);
  for (int i = 0; i < COUNT; i++) {
    ASSERT_NEAR(hits[i].distance, 3000, MM);
  }
}

SCENE_TEST(queries, queries_see_the_edits_of_their_own_world_alone) {
  SceneWorld *edited = scene_world(.terrain = scene_terrain(100, 100, 1));
  SceneWorld *other = scene_world(.terrain = scene_terrain(100, 100, 1));
  level_patch(edited, 63, 63, 3, 3, 9);
  ASSERT_NEAR(ground_height(edited, 64, 64), 9, MM);
  ASSERT_NEAR(ground_height(other, 64, 64), 0, MM);
  ASSERT_NEAR(raycast(edited, vec(4, 4.5, 64), VEC_X, 100).distance, 58.5, MM);
}

SCENE_TEST(queries, kinematic_and_frozen_bodies_are_ground_and_materials_give_frictions) {
  SceneTerrain *terrain = scene_terrain(64, 64, 1);
  terrain->material_map = SCENE_NEW(uint8_t, 65 * 65);
  for (int i = 0; i < 65 * 65; i++) {
    terrain->material_map[i] = i % 65 >= 30;
  }
  terrain->material = 1;
  terrain->material_friction = 0.1f;
  SceneWorld *world = scene_world(.terrain = terrain);
  scene_prop(world, scene_box(2, 1, 2), vec(5, 2, 5), .is_kinematic = true, .velocity = {0, 1, 0});
  SceneBody crate = scene_prop(world, scene_box(2, 1, 2), vec(10, 7, 5));
  configure_body(crate, "frozen: true");
  scene_step(60);
  const Vec points[] = {
      {5, INFINITY, 5}, {10, INFINITY, 5}, {29.4, INFINITY, 5}, {29.6, INFINITY, 5}};
  const double heights[] = {3.5, 7.5, 0, 0};
  const GroundRow *found = find_ground(world, points, LENGTH(points));
  for (int i = 0; i < LENGTH(points); i++) {
    ASSERT_NEAR(found[i].height, heights[i], MM);
  }
  ASSERT_RELATIVE(found[2].friction, 1, 1e-6);
  ASSERT_RELATIVE(found[3].friction, 0.1, 1e-6);
  configure_body(crate, "frozen: false");
  ASSERT_NEAR(ground_height(world, 10, 5), 0, MM);
}
