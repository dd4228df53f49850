// The sharing of time, against a clock that the test advances by each world's cost.
#include <criterion/criterion.h>
#include <criterion/new/assert.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "server/session/fair_share.h"

enum { RATE = 60, SECONDS = 120, MOST_WORLDS = 4 };

typedef struct Outcome {
  double speeds[MOST_WORLDS]; // of each world's clock, over the real one's
  double loads[MOST_WORLDS];
} Outcome;

// A world with a negative cost is paused, and stepped whenever its requests are not held.
static Outcome run(const double *tick_ms, uint32_t count) {
  World *worlds = memory_zeroed(count, sizeof *worlds);
  World *list[MOST_WORLDS];
  Sim sim = {.config.tick_rate = RATE, .worlds = list, .world_end = count};
  for (uint32_t i = 0; i < count; i++) {
    worlds[i] = (World){.paused = tick_ms[i] < 0, .body_count = 1, .tick_seconds = 1.0 / RATE};
    worlds[i].cost.tick_seconds = fabs(tick_ms[i]) / 1000;
    list[i] = &worlds[i];
  }
  Outcome outcome = {0};
  const uint64_t first_ns = 100 * NS_PER_SECOND;
  FairShare share = {.rebalanced_ns = first_ns, .logged_ns = first_ns};
  uint64_t due_ns = first_ns;
  for (uint64_t now_ns = first_ns; now_ns < first_ns + SECONDS * NS_PER_SECOND;) {
    uint64_t start_ns = now_ns = now_ns > due_ns ? now_ns : due_ns;
    for (uint32_t i = 0; i < count; i++) {
      WorldCost *cost = &worlds[i].cost;
      if (!(worlds[i].paused ? cost->holds_requests : cost->holds_ticks)) {
        *(worlds[i].paused ? &cost->new_request_seconds : &cost->new_tick_seconds) +=
            cost->tick_seconds;
        now_ns += (uint64_t)(cost->tick_seconds * NS_PER_SECOND);
        outcome.speeds[i] += 1.0 / (RATE * SECONDS);
        outcome.loads[i] += cost->tick_seconds / SECONDS;
      }
    }
    share.logged_ns = now_ns;
    due_ns = fair_share_rebalance(&share, &sim, start_ns, now_ns, due_ns + NS_PER_SECOND / RATE);
  }
  free(worlds);
  return outcome;
}

Test(fair_share, worlds_that_fit_are_never_slowed) {
  Outcome outcome = run((double[]){15, 1}, 2);
  cr_assert(epsilon_eq(dbl, outcome.speeds[0], 1, 0.001));
  cr_assert(epsilon_eq(dbl, outcome.speeds[1], 1, 0.001));
}

Test(fair_share, a_costly_world_gets_what_the_others_leave) {
  const double costs[] = {20, 50, 400, -20, -400};
  for (size_t i = 0; i < COUNT_OF(costs); i++) {
    Outcome outcome = run((double[]){costs[i], 1, 2}, 3);
    cr_assert(epsilon_eq(dbl, outcome.speeds[1], 1, 0.01), "beside %g ms", costs[i]);
    cr_assert(epsilon_eq(dbl, outcome.speeds[2], 1, 0.01), "beside %g ms", costs[i]);
    // They take 3 ms of 16.7, and the shares add up to 0.8.
    cr_assert(gt(dbl, outcome.loads[0], 0.8 - 0.18), "%g ms", costs[i]);
  }
}

Test(fair_share, each_slowed_world_gets_its_share) {
  Outcome outcome = run((double[]){12, 200, 1}, 3);
  cr_assert(epsilon_eq(dbl, outcome.speeds[2], 1, 0.01));
  cr_assert(epsilon_eq(dbl, outcome.loads[0], (0.8 - 0.06) / 2, 0.001));
  cr_assert(gt(dbl, outcome.loads[1], (0.8 - 0.06) / 2));
}

Test(fair_share, the_clock_runs_slow_if_no_world_would_gain) {
  Outcome outcome = run((double[]){25, 25}, 2);
  cr_assert(epsilon_eq(dbl, outcome.speeds[0], 1000.0 / RATE / 50, 0.001));
  cr_assert(eq(dbl, outcome.speeds[0], outcome.speeds[1]));
}
