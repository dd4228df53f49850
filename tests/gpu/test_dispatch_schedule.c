#include <criterion/criterion.h>

#include "gpu/tick/dispatch_schedule.h"

static const uint32_t constants[CONSTANT_COUNT] = {[SIZE_COLOUR] = 256};

static void learn_colours(DispatchSchedule *pacing, uint32_t first, uint32_t second) {
  Counters counters = {.coloured = {{.count = first}, {.count = second}}};
  dispatch_schedule_update(pacing, &counters, constants);
}

Test(pacing, old_commands_do_for_a_colour_that_has_grown_a_little_but_not_for_a_crowd) {
  DispatchSchedule pacing = {0};
  learn_colours(&pacing, LIST_GROUP + 1, LIST_GROUP);
  cr_assert_eq(pacing.wide.colours, 1);
  cr_assert(dispatch_schedule_tolerates(&pacing, (WideDispatches){0}));

  learn_colours(&pacing, 1000, 1000);
  cr_assert_eq(pacing.wide.colours, 3);
  cr_assert_not(dispatch_schedule_tolerates(&pacing, (WideDispatches){.colours = 1}));
  cr_assert(dispatch_schedule_tolerates(&pacing, (WideDispatches){.colours = 7}));

  WideDispatches before = pacing.wide;
  dispatch_schedule_expect_crowd(&pacing);
  cr_assert_not(dispatch_schedule_tolerates(&pacing, before));
  cr_assert(dispatch_schedule_tolerates(&pacing, pacing.wide));
}

Test(pacing, a_colour_stays_wide_through_a_short_lull) {
  DispatchSchedule pacing = {0};
  learn_colours(&pacing, 1000, 0);
  learn_colours(&pacing, 0, 0);
  cr_assert_eq(pacing.wide.colours, 1);
  for (int tick = 0; tick < 60; tick++) {
    learn_colours(&pacing, 0, 0);
  }
  cr_assert_eq(pacing.wide.colours, 0);
}

Test(pacing, a_device_that_may_wait_keeps_its_commands_however_the_colours_grow) {
  const uint32_t waiting[CONSTANT_COUNT] = {[SIZE_COLOUR] = 256, [CONSTANT_MAY_WAIT] = 1};
  const Counters counters = {.rounds = {{.count = 100000}}, .coloured = {{.count = 100000}}};
  DispatchSchedule pacing = {0};
  dispatch_schedule_update(&pacing, &counters, waiting);
  cr_assert_eq(pacing.wide.colours | pacing.wide.rounds, 0);
  cr_assert(dispatch_schedule_tolerates(&pacing, (WideDispatches){0}));
}
