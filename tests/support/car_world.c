#include "tests/support/car_world.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "common/defs/wheeled_model.h"
#include "server/sim/lifecycle.h"
#include "server/sim/tick/tick.h"

Sim *test_sim_create(Gatherer gatherer) { return test_sim_create_with_capacity(gatherer, 1024); }

Sim *test_sim_create_with_capacity(Gatherer gatherer, uint32_t max_bodies) {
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

CarWorld car_world_create(Sim *sim, const TestTerrain *terrain, Point gravity) {
  Status status;
  Bytes heights = {0};
  Bytes materials = {0};
  bytes_append(&heights, terrain->heights,
               sizeof(float) * terrain->map.columns * terrain->map.rows);
  TerrainBuild build;
  terrain_build_init(&build, &terrain->map, &heights, &materials);
  cr_assert(terrain_build_finish(sim, &build, &status), "%s", status.message);
  WorldDef def = world_def_defaults("rig", build.terrain, terrain->origin);
  def.gravity = gravity;
  def.sleeps = false;
  CarWorld fixture = {sim, world_create(sim, &def, &status), wheeled_model_car()};
  terrain_build_deinit(sim, &build);
  cr_assert(fixture.world != NULL &&
                world_add_model(sim, fixture.world, "car", &fixture.car, NULL, &status),
            "%s", status.message);
  return fixture;
}

void car_world_destroy(CarWorld *fixture) { world_destroy(fixture->sim, fixture->world); }

uint64_t car_world_spawn(CarWorld *fixture, Motion motion) {
  uint64_t id = 0;
  Status status;
  BodyDef def = body_def_of_model(fixture->world, 0);
  def.properties.filter_bits = 0;
  cr_assert(body_spawn(fixture->sim, fixture->world, &def, &motion, &id, &status), "%s",
            status.message);
  return id;
}

void car_world_step(CarWorld *fixture, uint32_t ticks) {
  for (uint32_t tick = 0; tick < ticks; tick++) {
    Frame *frame = NULL;
    Status status;
    fixture->world->due = true;
    cr_assert(sim_tick(fixture->sim, &frame, &status), "%s", status.message);
  }
}

BodyReadback car_world_read_back(CarWorld *fixture, uint64_t id) {
  Status status;
  cr_assert(body_check(fixture->world, id, &status), "%s", status.message);
  const BodyReadback *read = body_read_back(fixture->sim, fixture->world, &id, 1, &status);
  cr_assert_not_null(read, "%s", status.message);
  return read != NULL ? *read : (BodyReadback){0};
}
