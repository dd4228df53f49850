// A terrain for tests, both as a heightmap and as the pool that the C build of the model reads.
#ifndef JOUNCE_TESTS_SUPPORT_TEST_TERRAIN_H
#define JOUNCE_TESTS_SUPPORT_TEST_TERRAIN_H

#include "common/geometry/heightmap.h"
#include "common/geometry/point.h"
#include "shaders/physics/terrain/ground.h"

typedef struct TestTerrain {
  Heightmap map;
  Point origin;
  float *heights;
  uint32_t *pool;
} TestTerrain;

// The heights are waves of `amplitude`, plus seeded noise of up to `roughness` on every sample.
TestTerrain test_terrain_create(uint32_t columns, uint32_t rows, double cell_size, float amplitude,
                                float roughness, Point origin);
void test_terrain_destroy(TestTerrain *terrain);

Ground test_terrain_ground(const TestTerrain *terrain, Position center);
// The height under a point of the world, by barycentric weights in double precision. The point must
// be over the terrain.
double test_terrain_height(const TestTerrain *terrain, double x, double z);

#endif
