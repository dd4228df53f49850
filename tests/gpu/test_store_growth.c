// A capacity that is the stride of several rows grows under a moving car.
#include <criterion/criterion.h>

#include "server/sim/lifecycle.h"
#include "tests/support/car_world.h"

enum { TICKS = 30 };

static SlotState capture_slot(CheckpointStaging *staging, uint32_t slot) {
  Status status;
  cr_assert(checkpoint_staging_reserve(staging, &status), "%s", status.message);
  cr_assert(checkpoint_staging_capture(staging, (CheckpointExtent){.slots = slot + 1}, &status));
  for (bool is_complete = false; !is_complete;) {
    cr_assert(checkpoint_staging_fetch(staging, &is_complete, &status));
  }
  SlotState state = {0};
  checkpoint_staging_read_slot(staging, slot, &state);
  return state;
}

// Drops a car, with that many slots and entries of its pool reserved halfway.
static SlotState drop_car(uint32_t slots) {
  Sim *sim = test_sim_create(GATHERER_COMPUTE);
  Status status;
  CheckpointStaging *staging = checkpoint_staging_create(sim->gpu, &status);
  cr_assert_not_null(staging, "%s", status.message);
  TestTerrain terrain = test_terrain_create(32, 32, 1, 1, 0.1f, (Point){0});
  CarWorld world = car_world_create(sim, &terrain, (Point){0, -9.81, 0});
  Motion motion = {.position = {16, test_terrain_height(&terrain, 16, 16) + 1, 16},
                   .orientation.w = 1};
  uint64_t id = car_world_spawn(&world, motion);
  car_world_step(&world, TICKS);
  uint64_t bytes = gpu_info(sim->gpu)->device_bytes;
  cr_assert(gpu_reserve(sim->gpu, CAPACITY_SLOTS, slots, &status), "%s", status.message);
  cr_assert(gpu_reserve(sim->gpu, CAPACITY_WHEELED, slots, &status), "%s", status.message);
  cr_assert_eq(gpu_info(sim->gpu)->device_bytes > bytes, slots > 0);
  car_world_step(&world, TICKS);
  SlotState state = capture_slot(staging, car_world_read_back(&world, id).slot);
  checkpoint_staging_destroy(staging);
  car_world_destroy(&world);
  test_terrain_destroy(&terrain);
  sim_destroy(sim);
  return state;
}

Test(store_growth, changes_nothing_that_a_tick_or_a_checkpoint_sees) {
  setenv("JOUNCE_TEST_LAZY_PIPELINES", "1", 1);
  SlotState fixed = drop_car(0);
  SlotState grown = drop_car(5000);
  cr_assert_neq(fixed.header.generation, 0);
  cr_assert_arr_neq(&fixed.wheels[3], &(Wheel){0}, sizeof(Wheel));
  cr_assert_arr_eq(&grown.body, &fixed.body, sizeof fixed.body);
  cr_assert_arr_eq(grown.wheels, fixed.wheels, sizeof(Wheel[4]));
}
