#include <criterion/criterion.h>

#include "server/sim/lifecycle.h"
#include "tests/support/car_world.h"
#include "tests/support/random.h"

// Enough for several threads to share, with pieces that end inside pages.
enum { CARS = 20000, AXIS_STEPS = 32767 };

static uint64_t ids[CARS];
static Controls first[CARS];
static Controls second[CARS];

static Controls random_controls(Random *random) {
  return (Controls){.throttle = random_between(random, -1, 1),
                    .steer = random_between(random, -1, 1),
                    .buttons = random_between(random, 0, 1) < 0.1f ? BUTTON_JUMP : 0};
}

static void check_table(const CarWorld *fixture, bool holds_presses) {
  for (uint32_t i = 0; i < CARS; i++) {
    Controls held = body_controls(fixture->sim, fixture->world, ids[i]);
    cr_assert_float_eq(held.throttle, second[i].throttle, 1.0 / AXIS_STEPS);
    cr_assert_float_eq(held.steer, second[i].steer, 1.0 / AXIS_STEPS);
    cr_assert_eq(held.buttons, holds_presses ? first[i].buttons | second[i].buttons : 0, "car %u",
                 i);
  }
}

Test(steering, many_controls_in_any_order_reach_their_cars_and_a_press_lasts_one_tick) {
  TestTerrain terrain = test_terrain_create(8, 8, 1, 0, 0, (Point){0});
  CarWorld fixture =
      car_world_create(test_sim_create_with_capacity(GATHERER_COMPUTE, CARS), &terrain, (Point){0});
  Random random = random_seeded(11);
  for (uint32_t i = 0; i < CARS; i++) {
    uint32_t other = (uint32_t)(nrand48(random.state) % (i + 1));
    uint32_t row = i / 100;
    ids[i] = ids[other];
    ids[other] = car_world_spawn(
        &fixture, (Motion){.position = {i % 100 * 10.0, 100, row * 10.0}, .orientation.w = 1});
    first[i] = random_controls(&random);
    second[i] = random_controls(&random);
  }
  body_set_many_controls(fixture.sim, fixture.world, ids, first, CARS);
  body_set_many_controls(fixture.sim, fixture.world, ids, second, CARS);
  check_table(&fixture, true);

  car_world_step(&fixture, 1);
  check_table(&fixture, false);
  sim_destroy(fixture.sim);
  test_terrain_destroy(&terrain);
}
