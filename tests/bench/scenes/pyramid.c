// A pyramid of 1 m cubes, one cube thick, after Box3D's benchmark. A base of 100 takes 5,050. A
// count between two whole pyramids leaves the top of the larger one off.
#include "tests/bench/scenes/scene.h"

enum { BORDER = 32 };

static uint32_t base_cubes(uint32_t count) {
  return (uint32_t)ceil((sqrt(8.0 * count + 1) - 1) / 2);
}

static uint32_t ground_side(uint32_t count) { return base_cubes(count) + 2 * BORDER; }

static void size(uint32_t count, SimConfig *config) {
  config->max_bodies = count;
  config->terrain_mib = bench_terrain_mib(ground_side(count));
}

static bool build(BenchSim *bench, Status *status) {
  BodyDef cube = {.properties = body_properties_of_shape(
                      (ShapeDef){.shape_type = SHAPE_BOX, .extent = {0.5, 0.5, 0.5}}, 100)};
  cube.properties.friction = 0.6f;
  uint32_t base = base_cubes(bench->count);
  uint32_t side = ground_side(bench->count);
  bool ok = bench_create_world(bench, side, bench_flat_height, status);
  for (uint32_t i = 0, row = 0, column = 0; ok && i < bench->count; i++) {
    Motion motion = {.position = {BORDER + row / 2.0 + column, row + 0.5, side / 2.0},
                     .orientation.w = 1};
    ok = body_spawn(bench->sim, bench->world, &cube, &motion, &bench->ids[i], status);
    if (++column == base - row) {
      column = 0;
      row++;
    }
  }
  return ok;
}

const BenchScene scene_pyramid = {"pyramid", 120, size, build, .error = ERROR_SAG};
