// Boxes of a metre in columns ten high, on flat ground.
#include "tests/bench/scenes/scene.h"
#include "tests/support/random.h"

enum { HEIGHT = 10, BORDER = 32 };
static const double spacing = 1.1;
static const float jitter = 0.02f;

static uint32_t columns_across(uint32_t count) {
  return (uint32_t)ceil(sqrt(count / (double)HEIGHT));
}

static uint32_t ground_side(uint32_t count) {
  return (uint32_t)(columns_across(count) * spacing) + 2 * BORDER;
}

static void size(uint32_t count, SimConfig *config) {
  config->max_bodies = count;
  config->terrain_mib = bench_terrain_mib(ground_side(count));
}

static bool build(BenchSim *bench, Status *status) {
  BodyDef box = {.properties = body_properties_of_shape(
                     (ShapeDef){.shape_type = SHAPE_BOX, .extent = {0.5, 0.5, 0.5}}, 100)};
  box.properties.friction = 0.5f;
  uint32_t across = columns_across(bench->count);
  Random random = random_seeded(1);
  bool ok = bench_create_world(bench, ground_side(bench->count), bench_flat_height, status);
  for (uint32_t i = 0; ok && i < bench->count; i++) {
    uint32_t column = i / HEIGHT;
    uint32_t row = column / across;
    Vec3 shift = random_vector(&random, jitter);
    Motion motion = {.position = {BORDER + column % across * spacing + shift.x, 0.5 + i % HEIGHT,
                                  BORDER + row * spacing + shift.z},
                     .orientation.w = 1};
    ok = body_spawn(bench->sim, bench->world, &box, &motion, &bench->ids[i], status);
  }
  return ok;
}

const BenchScene scene_pile = {"pile", 120, size, build, .error = ERROR_SAG};
