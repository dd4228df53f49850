#include <criterion/criterion.h>

#include "clients/c/core/replication/input_stamper.h"
#include "tests/support/random.h"

static const double rate = 60, epoch = 1000.123;

static double true_tick(double now) { return (now - epoch) * rate; }

static void ping(ServerClock *clock, double now, double way_out, double way_back) {
  Pb(Pong) pong = PB(PONG__INIT);
  double reported = true_tick(now - way_back);
  pong.stamp = server_clock_make_stamp(now - way_back - way_out);
  pong.tick = (uint64_t)reported;
  pong.fraction = (float)(reported - floor(reported));
  server_clock_take_pong(clock, &pong, true, now);
}

Test(timing, the_clock_is_found_through_jitter_and_the_odd_long_wait) {
  Random random = random_seeded(3);
  ServerClock clock = {.tick_rate = rate};
  for (int i = 0; i < 400; i++) {
    double now = 2000 + i * 0.25;
    double wait = i % 17 == 16 ? 0.4 : 0;
    ping(&clock, now, random_between(&random, 0.045f, 0.055f),
         random_between(&random, 0.045f, 0.055f) + wait);
    // The delays out and back differ by 10 ms at most, and half of that cannot be known.
    cr_assert_float_eq(server_clock_read(&clock, now), true_tick(now), 0.005 * rate);
    cr_assert(clock.round_trip > 0.09 && clock.round_trip < 0.14);
  }
}

Test(timing, a_slewed_clock_reaches_a_target_that_jumps_without_jumping_or_going_back) {
  Random random = random_seeded(4);
  SlewedClock clock = {0};
  double offset = 0;
  for (int frame = 1; frame <= 3000; frame++) {
    double now = frame / 100.0;
    double before = clock.tick;
    offset = frame % 200 == 1 ? random_between(&random, -3, 3) : offset;
    slewed_clock_follow(&clock, now * rate + offset, 15, rate, now);
    cr_assert_float_eq(clock.tick - before, rate / 100, 0.5 * rate / 100 + 1e-9);
    cr_assert(frame % 200 != 0 || fabs(clock.tick - now * rate - offset) < 0.01);
  }
}

Test(timing, at_any_frame_rate_a_tick_gets_one_stamp_that_arrives_in_time_and_no_press_is_lost) {
  const double frame_rates[] = {24, 60, 61, 144, 1000};
  for (size_t i = 0; i < sizeof frame_rates / sizeof *frame_rates; i++) {
    ServerClock clock = {.tick_rate = rate};
    InputStamper stamper = {.body = 1, .min_margin = 0.25};
    ping(&clock, 2000, 0.05, 0.05);
    uint64_t last = 0;
    int presses = 0;
    int frames = (int)(5 * frame_rates[i]);
    for (int frame = 0; frame < frames; frame++) {
      double now = 2000 + frame / frame_rates[i];
      bool jumps = frame % (frames / 10) == 1;
      input_stamper_advance(&stamper, &clock, now);
      input_stamper_hold(&stamper, &(JounceControls){.buttons = jumps ? JOUNCE_JUMP : 0}, now);
      const SentControls *sent = input_stamper_stamp(&stamper, &clock);
      presses += jumps - (sent != NULL && sent->controls.jump);
      if (sent != NULL) {
        double slack = (double)sent->tick - true_tick(now + 0.05);
        cr_assert(slack > 0.249 && slack < 1.251, "%g", slack);
        cr_assert(sent->tick > last &&
                  (frame_rates[i] < 61 || last == 0 || sent->tick == last + 1));
        last = sent->tick;
      }
    }
    cr_assert_eq(presses, 0);
  }
}
