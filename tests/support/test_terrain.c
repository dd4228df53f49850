#include "tests/support/test_terrain.h"

#include "common/base/memory.h"
#include "tests/support/random.h"

TestTerrain test_terrain_create(uint32_t columns, uint32_t rows, double cell_size, float amplitude,
                                float roughness, Point origin) {
  TestTerrain terrain = {.origin = origin,
                         .heights = memory_zeroed((size_t)columns * rows, sizeof(float))};
  terrain.map = (Heightmap){columns, rows, cell_size, terrain.heights, NULL, {1}};
  Random random = random_seeded(1);
  for (uint32_t row = 0; row < rows; row++) {
    for (uint32_t column = 0; column < columns; column++) {
      terrain.heights[row * columns + column] =
          amplitude * (float)(sin(column * cell_size / 5) * cos(row * cell_size / 7)) +
          random_between(&random, 0, roughness);
    }
  }
  terrain.pool = memory_zeroed(heightmap_pool_words(&terrain.map), sizeof *terrain.pool);
  heightmap_write_header(&terrain.map, 0, terrain.pool);
  for (uint32_t tile = 0; tile < heightmap_tile_count(&terrain.map); tile++) {
    heightmap_write_tile(&terrain.map, tile, terrain.pool + terrain.pool[MATERIAL_COUNT + tile]);
  }
  return terrain;
}

void test_terrain_destroy(TestTerrain *terrain) {
  free(terrain->heights);
  free(terrain->pool);
}

Ground test_terrain_ground(const TestTerrain *terrain, Position center) {
  Ground ground = ground_around(
      heightmap_reference(&terrain->map, 0, position_of_point(terrain->origin)), center);
  ground.terrain_pool = terrain->pool;
  return ground;
}

double test_terrain_height(const TestTerrain *terrain, double x, double z) {
  double column = 0;
  double row = 0;
  double u = modf((x - terrain->origin.x) / terrain->map.cell_size, &column);
  double v = modf((z - terrain->origin.z) / terrain->map.cell_size, &row);
  const float *near = terrain->heights + (size_t)row * terrain->map.columns + (size_t)column;
  const float *far = near + terrain->map.columns;
  return terrain->origin.y + (u > v ? (1 - u) * near[0] + (u - v) * near[1] + v * far[1]
                                    : (1 - v) * near[0] + (v - u) * far[0] + u * far[1]);
}
