// What the scenes share.
#include "server/sim/tick/tick.h"
#include "tests/bench/scene.h"

static Heightmap ground_shape(uint32_t side) {
  Heightmap shape = {.columns = side, .rows = side, .cell_size = 1};
  for (size_t i = 0; i < MATERIAL_COUNT; i++) {
    shape.frictions[i] = 1;
  }
  return shape;
}

uint32_t stage_terrain_mib(uint32_t side) {
  Heightmap shape = ground_shape(side);
  return (heightmap_pool_words(&shape) >> 18U) + 1;
}

double stage_flat(double x, double z) { return 0 * x * z; }

double stage_rolling(double x, double z) {
  return 6 * sin(x / 37) * cos(z / 43) + 1.5 * sin(x / 7.3) * sin(z / 9.1);
}

Collider *stage_load_shape(Stage *stage, const CookDesc *recipe, Status *status) {
  CookedMesh *shape = shape_cooker_cook_now(&stage->workshop, recipe, status);
  if (shape == NULL) {
    return NULL;
  }
  Collider *collider = collider_acquire(stage->sim, shape, status);
  shape_cooker_release(shape);
  Progress progress = collider != NULL ? PROGRESS_AGAIN : PROGRESS_FAILED;
  while (progress == PROGRESS_AGAIN) {
    progress = collider_upload(stage->sim, collider, status);
  }
  if (progress == PROGRESS_FAILED) {
    collider_release(stage->sim, collider);
    return NULL;
  }
  return collider;
}

bool stage_create_world(Stage *stage, uint32_t side, double (*height)(double x, double z),
                        Status *status) {
  if (!heightmap_check_size(side, side, status)) {
    return status_fail(status, STATUS_TOO_LARGE, "",
                       "so many bodies need over %d m of ground a side", HEIGHTMAP_MAX_SIDE);
  }
  Bytes samples = {0};
  Bytes no_materials = {0};
  float *sample = (float *)bytes_extend(&samples, sizeof *sample * side * side);
  for (uint32_t z = 0; z < side; z++) {
    for (uint32_t x = 0; x < side; x++) {
      *sample++ = (float)height(x, z);
    }
  }
  Heightmap shape = ground_shape(side);
  TerrainBuild build;
  terrain_build_init(&build, &shape, &samples, &no_materials);
  if (terrain_build_finish(stage->sim, &build, status)) {
    WorldDef def = world_def_defaults("bench", build.terrain, (Point){0});
    def.sleeps = false;
    def.detail_distance = stage->detail_distance;
    stage->world = world_create(stage->sim, &def, status);
  }
  terrain_build_deinit(stage->sim, &build);
  bytes_free(&samples);
  return stage->world != NULL;
}

void stage_think(const Scene *scene, Stage *stage) {
  if (scene->think != NULL) {
    scene->think(stage, (double)stage->world->tick / stage->sim->config.tick_rate);
  }
}

bool stage_tick(const Scene *scene, Stage *stage, bool is_watched, Frame **frame, Status *status) {
  for (uint32_t place = 0; place < stage->world_count; place++) {
    World *world = stage->sim->worlds[place];
    size_t first = (size_t)place * scene->bodies_each;
    if (stage->controls != NULL) {
      body_set_many_controls(stage->sim, world, stage->ids + first, stage->controls + first,
                             scene->bodies_each > 0 ? scene->driven_each : stage->count);
    }
    world->due = true;
    world->wanted = is_watched;
  }
  return sim_tick(stage->sim, frame, status);
}
