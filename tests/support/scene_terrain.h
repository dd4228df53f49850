// Heightmaps for a test's worlds.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_TERRAIN_H
#define JOUNCE_TESTS_SUPPORT_SCENE_TERRAIN_H

#include <stdint.h>

// The first sample stands at the world's origin. Change the members before creating a world.
typedef struct SceneTerrain {
  int columns;
  int rows;
  double cell_size;
  float *heights; // row after row
  float friction; // 1 at first
  // NULL, or a byte for each sample. Samples of `material` have `material_friction`.
  uint8_t *material_map;
  uint8_t material;
  float material_friction;
} SceneTerrain;

// Flat, at height 0. The sizes are in metres, along X and along Z.
SceneTerrain *scene_terrain(double width, double length, double cell_size);
// Rolling hills 3 m high, `size` metres a side.
SceneTerrain *scene_hills(double size);

// Sets every sample to `height`, an expression in the sample's `x` and `z` in metres.
#define SCENE_SET_HEIGHTS(terrain, height)                                                         \
  for (int sample = 0; sample < (terrain)->columns * (terrain)->rows; sample++) {                  \
    int sample_row = sample / (terrain)->columns;                                                  \
    __attribute__((unused)) double x = (terrain)->cell_size * (sample % (terrain)->columns);       \
    __attribute__((unused)) double z = (terrain)->cell_size * sample_row;                          \
    (terrain)->heights[sample] = (float)(height);                                                  \
  }

// The height of the surface that docs/build-a-game/worlds.md defines. The point must be over the
// terrain.
double scene_terrain_height(const SceneTerrain *terrain, double x, double z);

// Creates the terrain on the server, and returns its id.
char *scene_terrain_create(const SceneTerrain *terrain);

#endif
