#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "common/defs/wheeled_model.h"
#include "server/sim/lifecycle.h"
#include "server/sim/tick/tick.h"

Sim *rig_create_sim(Gatherer gatherer) { return rig_create_sim_for(gatherer, 1024); }

Sim *rig_create_sim_for(Gatherer gatherer, uint32_t max_bodies) {
  SimConfig config = sim_config_defaults();
  config.gatherer = gatherer;
  config.validate = getenv("JOUNCE_VULKAN_VALIDATION") != NULL;
  config.max_bodies = max_bodies;
  config.max_worlds = 4;
  config.terrain_mib = 16;
  Status status;
  Sim *sim = sim_create(&config, &status);
  cr_assert_not_null(sim, "%s", status.message);
  return sim;
}

Rig rig_create(Sim *sim, const Land *land, Point gravity) {
  Status status;
  Bytes heights = {0};
  Bytes materials = {0};
  bytes_append(&heights, land->heights, sizeof(float) * land->map.columns * land->map.rows);
  TerrainBuild build;
  terrain_build_init(&build, &land->map, &heights, &materials);
  cr_assert(terrain_build_finish(sim, &build, &status), "%s", status.message);
  WorldDef def = world_def_defaults("rig", build.terrain, land->origin);
  def.gravity = gravity;
  def.sleeps = false;
  Rig rig = {sim, world_create(sim, &def, &status), wheeled_model_car()};
  terrain_build_deinit(sim, &build);
  cr_assert(rig.world != NULL && world_add_model(sim, rig.world, "car", &rig.car, NULL, &status),
            "%s", status.message);
  return rig;
}

void rig_destroy(Rig *rig) { world_destroy(rig->sim, rig->world); }

uint64_t rig_spawn(Rig *rig, Motion motion) {
  uint64_t id = 0;
  Status status;
  BodyDef def = body_def_of_model(rig->world, 0);
  def.properties.filter_bits = 0;
  cr_assert(body_spawn(rig->sim, rig->world, &def, &motion, &id, &status), "%s", status.message);
  return id;
}

void rig_step(Rig *rig, uint32_t ticks) {
  for (uint32_t tick = 0; tick < ticks; tick++) {
    Frame *frame = NULL;
    Status status;
    rig->world->due = true;
    cr_assert(sim_tick(rig->sim, &frame, &status), "%s", status.message);
  }
}

BodyReadback rig_inspect(Rig *rig, uint64_t id) {
  Status status;
  cr_assert(body_check(rig->world, id, &status), "%s", status.message);
  const BodyReadback *read = body_read_back(rig->sim, rig->world, &id, 1, &status);
  cr_assert_not_null(read, "%s", status.message);
  return read != NULL ? *read : (BodyReadback){0};
}
