#include <criterion/criterion.h>

#include "server/sim/lifecycle.h"
#include "tests/support/random.h"
#include "tests/support/rig.h"

// Enough for several threads to share, with pieces that end inside pages.
enum { CARS = 20000 };

static uint64_t ids[CARS];
static Controls first[CARS];
static Controls second[CARS];

static Controls random_controls(Random *random) {
  return (Controls){.throttle = random_between(random, -1, 1),
                    .steer = random_between(random, -1, 1),
                    .jump = random_between(random, 0, 1) < 0.1f};
}

static void check_table(const Rig *rig, bool holds_presses) {
  for (uint32_t i = 0; i < CARS; i++) {
    Controls held =
        controls_unpack(rig->sim->tables->controls[world_slot(rig->world, id_index(ids[i]))]);
    cr_assert_float_eq(held.throttle, second[i].throttle, 1.0 / AXIS_STEPS);
    cr_assert_float_eq(held.steer, second[i].steer, 1.0 / AXIS_STEPS);
    cr_assert_eq(held.jump, holds_presses && (first[i].jump || second[i].jump), "car %u", i);
  }
}

Test(steering, many_controls_in_any_order_reach_their_cars_and_a_press_lasts_one_tick) {
  Land land = land_create(8, 8, 1, 0, 0, (Point){0});
  Rig rig = rig_create(rig_create_sim_for(GATHERER_COMPUTE, CARS), &land, (Point){0});
  Random random = random_seeded(11);
  for (uint32_t i = 0; i < CARS; i++) {
    uint32_t other = (uint32_t)(nrand48(random.state) % (i + 1));
    uint32_t row = i / 100;
    ids[i] = ids[other];
    ids[other] = rig_spawn(
        &rig, (Motion){.position = {i % 100 * 10.0, 100, row * 10.0}, .orientation.w = 1});
    first[i] = random_controls(&random);
    second[i] = random_controls(&random);
  }
  body_set_many_controls(rig.sim, rig.world, ids, first, CARS);
  body_set_many_controls(rig.sim, rig.world, ids, second, CARS);
  check_table(&rig, true);

  rig_step(&rig, 1);
  check_table(&rig, false);
  sim_destroy(rig.sim);
  land_destroy(&land);
}
