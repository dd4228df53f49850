#include <criterion/criterion.h>

#include "server/replication/input_buffer.h"
#include "tests/support/random.h"

enum { START = 1000, PATIENCE = 15 };

static InputBuffer pilot;

static void set_up(void) {
  input_buffer_init(&pilot);
  input_buffer_start(&pilot, START, 60);
}

static void tear_down(void) { input_buffer_deinit(&pilot); }

TestSuite(pilot, .init = set_up, .fini = tear_down);

static void offer(uint64_t tick, float throttle, bool jump) {
  input_buffer_add(&pilot, tick,
                   (Controls){.throttle = throttle, .buttons = jump ? BUTTON_JUMP : 0});
}

static Controls take(void) {
  Controls steering;
  uint64_t input_tick = 0;
  input_buffer_take(&pilot, &steering, &input_tick);
  return steering;
}

Test(pilot, an_input_acts_in_its_tick_and_holds_until_250_ms_after_it_came) {
  offer(START + 3, 1, false);
  for (int tick = 1; tick <= 2 * PATIENCE; tick++) {
    cr_assert_eq(take().throttle, tick >= 3 && tick <= PATIENCE, "tick %d", tick);
  }
}

Test(pilot, inputs_stamped_far_ahead_do_not_drive_a_silent_car) {
  for (uint64_t tick = START + 1; tick < START + 5000; tick++) {
    offer(tick, 1, false);
  }
  float driven = 0;
  for (int tick = 0; tick < 1000; tick++) {
    driven += take().throttle;
  }
  cr_assert_eq(driven, PATIENCE);
}

Test(pilot, a_hoard_of_late_inputs_acts_as_its_newest_and_keeps_a_press) {
  for (uint64_t tick = START; tick > START - 100; tick--) {
    offer(tick, tick == START ? 0.5f : 1, tick == START - 40);
  }
  int32_t slack = 0;
  cr_assert(input_buffer_take_slack(&pilot, &slack));
  cr_assert_eq(slack, -100);
  cr_assert_not(input_buffer_take_slack(&pilot, &slack));
  Controls first = take();
  cr_assert(first.throttle == 0.5f && first.buttons == BUTTON_JUMP);
  cr_assert_not((take().buttons == BUTTON_JUMP));
}

Test(pilot, each_press_acts_once_through_seeded_delays_and_copies) {
  enum { TICKS = 3000, EVERY = 30 };
  Random random = random_seeded(9);
  int jumps = 0;
  for (int tick = 1; tick <= TICKS + EVERY; tick++) {
    for (int copy = 0; copy < 6; copy++) {
      // The last copy is always 12 late, so each stamp arrives.
      int stamp = copy == 5 ? tick - 12 : tick + (int)random_between(&random, -12, 6);
      if (stamp > 0 && stamp <= TICKS) {
        offer(START + (uint64_t)stamp, 1, stamp % EVERY == 0);
      }
    }
    jumps += (take().buttons == BUTTON_JUMP);
  }
  cr_assert_eq(jumps, TICKS / EVERY);
}
