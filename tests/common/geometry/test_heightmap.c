#include <criterion/criterion.h>

#include "tests/support/random.h"
#include "tests/support/test_terrain.h"

Test(heightmap, the_tiled_surface_is_the_documented_one_however_far_out) {
  // 8 km of a cell size that no float holds, on a terrain that itself starts far away.
  TestTerrain terrain =
      test_terrain_create(8192, 67, 1.1, 2, 0.5f, (Point){-900000.3, 3000.7, 40000.9});
  Random random = random_seeded(2);
  for (int i = 0; i < 5000; i++) {
    Point at = {terrain.origin.x + random_between(&random, 4, 9000), terrain.origin.y,
                terrain.origin.z + random_between(&random, 4, 68)};
    Vec3 offset = random_vector(&random, 3);
    double expected = test_terrain_height(&terrain, at.x + offset.x, at.z + offset.z);
    Surface surface = ground_surface(test_terrain_ground(&terrain, position_of_point(at)), offset);
    cr_assert(surface.exists);
    cr_assert_float_eq(at.y + surface.point.y, expected, 2e-6);

    double height = 0;
    cr_assert(heightmap_surface(&terrain.map, at.x + offset.x - terrain.origin.x,
                                at.z + offset.z - terrain.origin.z, &height));
    cr_assert_float_eq(terrain.origin.y + height, expected, 1e-9);
  }
  test_terrain_destroy(&terrain);
}

Test(heightmap, there_is_no_ground_past_the_border) {
  TestTerrain terrain = test_terrain_create(65, 3, 2, 0, 0, (Point){0});
  Ground ground = test_terrain_ground(&terrain, (Position){0});
  cr_assert(ground_surface(ground, v3(127.99f, 0, 3.99f)).exists);
  cr_assert_not(ground_surface(ground, v3(128.01f, 0, 1)).exists);
  cr_assert_not(ground_surface(ground, v3(1, 0, 4.01f)).exists);
  cr_assert_not(ground_surface(ground, v3(-0.01f, 0, 1)).exists);
  test_terrain_destroy(&terrain);
}

static float highest_sample(const TestTerrain *terrain, Footprint area, int32_t border) {
  int32_t columns = (int32_t)terrain->map.columns;
  int32_t last_row = min_int(area.last_row + 1 + border, (int32_t)terrain->map.rows - 1);
  int32_t last_column = min_int(area.last_column + 1 + border, columns - 1);
  float top = -INFINITY;
  for (int32_t row = max_int(area.first_row - border, 0); row <= last_row; row++) {
    for (int32_t column = max_int(area.first_column - border, 0); column <= last_column; column++) {
      top = fmaxf(top, terrain->heights[row * columns + column]);
    }
  }
  return top;
}

Test(heightmap, the_pyramid_bounds_every_footprint_and_no_more_than_its_neighbourhood) {
  TestTerrain terrain = test_terrain_create(201, 129, 1, 5, 1, (Point){0});
  Ground ground = test_terrain_ground(&terrain, (Position){0});
  Random random = random_seeded(3);
  for (int i = 0; i < 3000; i++) {
    int32_t column = (int32_t)random_between(&random, 0, 201);
    int32_t row = (int32_t)random_between(&random, 0, 129);
    int32_t span = (int32_t)expf(random_between(&random, -1, 5));
    Footprint area = {column, row, min_int(column + span, 200), min_int(row + span, 128)};
    float ceiling = ground_max_height(ground, area);
    cr_assert_geq(ceiling, highest_sample(&terrain, area, 0));
    cr_assert_leq(ceiling, highest_sample(&terrain, area, max_int(span, 4)));
  }
  test_terrain_destroy(&terrain);
}
