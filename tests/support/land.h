// A terrain for tests, both as a heightmap and as the pool that the C build of the model reads.
#ifndef JOUNCE_TESTS_SUPPORT_LAND_H
#define JOUNCE_TESTS_SUPPORT_LAND_H

#include "common/geometry/heightmap.h"
#include "common/geometry/point.h"
#include "shaders/physics/terrain/ground.h"

typedef struct Land {
  Heightmap map;
  Point origin;
  float *heights;
  uint32_t *pool;
} Land;

// Waves of height `swell`, plus seeded noise of height `roughness` on every sample.
Land land_create(uint32_t columns, uint32_t rows, double cell_size, float swell, float roughness,
                 Point origin);
void land_destroy(Land *land);

Ground land_ground(const Land *land, Position center);
// Under a point of the world, by barycentric weights in double precision. It must be on the land.
double land_height(const Land *land, double x, double z);

#endif
