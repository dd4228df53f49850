#include "tests/support/land.h"

#include "common/base/memory.h"
#include "tests/support/random.h"

Land land_create(uint32_t columns, uint32_t rows, double cell_size, float swell, float roughness,
                 Point origin) {
  Land land = {.origin = origin, .heights = memory_zeroed((size_t)columns * rows, sizeof(float))};
  land.map = (Heightmap){columns, rows, cell_size, land.heights, NULL, {1}};
  Random random = random_seeded(1);
  for (uint32_t row = 0; row < rows; row++) {
    for (uint32_t column = 0; column < columns; column++) {
      land.heights[row * columns + column] =
          swell * (float)(sin(column * cell_size / 5) * cos(row * cell_size / 7)) +
          random_between(&random, 0, roughness);
    }
  }
  land.pool = memory_zeroed(heightmap_pool_words(&land.map), sizeof *land.pool);
  heightmap_write_header(&land.map, 0, land.pool);
  for (uint32_t tile = 0; tile < heightmap_tile_count(&land.map); tile++) {
    heightmap_write_tile(&land.map, tile, land.pool + land.pool[MATERIAL_COUNT + tile]);
  }
  return land;
}

void land_destroy(Land *land) {
  free(land->heights);
  free(land->pool);
}

Ground land_ground(const Land *land, Position center) {
  Ground ground =
      ground_around(heightmap_reference(&land->map, 0, position_of_point(land->origin)), center);
  ground.terrain_pool = land->pool;
  return ground;
}

double land_height(const Land *land, double x, double z) {
  double column = 0;
  double row = 0;
  double u = modf((x - land->origin.x) / land->map.cell_size, &column);
  double v = modf((z - land->origin.z) / land->map.cell_size, &row);
  const float *near = land->heights + (size_t)row * land->map.columns + (size_t)column;
  const float *far = near + land->map.columns;
  return land->origin.y + (u > v ? (1 - u) * near[0] + (u - v) * near[1] + v * far[1]
                                 : (1 - v) * near[0] + (v - u) * far[0] + u * far[1]);
}
