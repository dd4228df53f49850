#include <criterion/criterion.h>

#include "clients/c/core/replication/interpolation.h"

enum { RATE = 60, STEPS = 512 };

static MirrorState states[4];
static const WorldMirror mirror = {.scale = {STEPS, RATE}, .ring_size = COUNT_OF(states)};
static MirrorBody body = {.id = 1, .newest = UINT32_MAX, .states = states};

static MirrorState *add_state(uint64_t tick) {
  body.newest++;
  body.state_count++;
  MirrorState *state = mirror_state(&mirror, &body, 0);
  *state = (MirrorState){tick, .orientation[3] = QUANTIZED_ORIENTATION_STEPS, .gap = 2};
  return state;
}

static JounceBody at(double tick) {
  InterpolatedBody sample;
  interpolate_at(&mirror, &body, tick, &sample);
  return sample.body;
}

// Thrown up at 10 m/s under 10 m/s^2, and spinning about Y at 40 rad/s.
static void add_thrown(uint64_t tick) {
  double t = (double)tick / RATE;
  MirrorState *state = add_state(tick);
  state->position[1] = (int32_t)lround((10 * t - 5 * t * t) * STEPS);
  state->rates[STATE_VELOCITY + 1] = (int16_t)lround((10 - 10 * t) * QUANTIZED_VELOCITY_STEPS);
  state->rates[STATE_SPIN + 1] = 40 * QUANTIZED_VELOCITY_STEPS;
  state->orientation[1] = (int16_t)lround(sin(20 * t) * QUANTIZED_ORIENTATION_STEPS);
  state->orientation[3] = (int16_t)lround(cos(20 * t) * QUANTIZED_ORIENTATION_STEPS);
}

Test(interpolation, it_follows_a_parabola_and_many_turns_between_far_states) {
  add_thrown(0);
  add_thrown(30);
  add_thrown(60);
  for (int step = 0; step <= 100; step++) {
    double t = step / 100.0;
    JounceBody drawn = at(t * RATE);
    cr_assert_float_eq(drawn.position.y, 10 * t - 5 * t * t, 1.0 / STEPS);
    cr_assert_float_eq(drawn.velocity.y, 10 - 10 * t, 1e-9);
    double cosine = drawn.orientation.y * sin(20 * t) + drawn.orientation.w * cos(20 * t);
    cr_assert_lt(2 * acos(fmin(fabs(cosine), 1)), 0.004);
  }
}

Test(interpolation, a_body_waits_at_its_first_state_and_coasts_half_a_second_past_its_last) {
  add_state(100)->rates[STATE_VELOCITY] = 4 * QUANTIZED_VELOCITY_STEPS;
  cr_assert_eq(at(90).position.x, 0);
  cr_assert_float_eq(at(115).position.x, 1, 1e-12);
  cr_assert_float_eq(at(1000).position.x, 2, 1e-12);
}

Test(interpolation, a_teleport_is_not_blended) {
  add_state(0);
  MirrorState *there = add_state(2);
  there->position[0] = 100 * STEPS;
  there->rates[STATE_FLAGS] = 2;
  cr_assert(at(1.99).position.x == 0 && at(1.99).teleports == 0);
  cr_assert(at(2).position.x == 100 && at(2).teleports == 1);
}

Test(interpolation, a_body_at_rest_stays_until_the_snapshot_before_it_moved) {
  add_state(0);
  add_state(600)->position[0] = STEPS;
  cr_assert_eq(at(598).position.x, 0);
  cr_assert_float_eq(at(599).position.x, 0.5, 1e-12);
}
