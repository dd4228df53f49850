#include "stream/rows.h"

#include "stream/block.h"

enum { TRUSTED_SECONDS = 4, TURN_STEPS = 4096, MOST_BOOST = 8 };

const uint8_t state_slopes[STATE_COLUMNS] = {0, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3};

uint8_t row_boost(uint32_t age, uint32_t least_age) {
  int doublings = __builtin_clz(2 * least_age + 1) - __builtin_clz(2 * age + 1);
  return (uint8_t)min_int(doublings, MOST_BOOST);
}

// To the nearest, with halves going up. Doubles hold all of this exactly, and divide faster.
static int64_t divide(int64_t dividend, int64_t divisor) {
  double quotient = (double)(2 * dividend + divisor) / (double)(2 * divisor);
  int64_t whole = (int64_t)quotient;
  return whole - ((double)whole > quotient);
}

// Turns by Cayley's transform of `h`, a quarter of the rotation vector. It needs no sine.
static void predict_orientation(const uint32_t *orientation, const int64_t *h, int64_t *predicted) {
  int64_t q[4];
  for (uint32_t i = 0; i < 4; i++) {
    q[i] = pairs_get(orientation, i);
  }
  const int64_t product[] = {
      h[0] * q[3] + h[1] * q[2] - h[2] * q[1], h[1] * q[3] + h[2] * q[0] - h[0] * q[2],
      h[2] * q[3] + h[0] * q[1] - h[1] * q[0], -(h[0] * q[0] + h[1] * q[1] + h[2] * q[2])};
  const int64_t one = (int64_t)TURN_STEPS * TURN_STEPS;
  int64_t square = h[0] * h[0] + h[1] * h[1] + h[2] * h[2];
  for (uint32_t i = 0; i < 4; i++) {
    predicted[i] = divide((one - square) * q[i] + product[i] * 2 * TURN_STEPS, one + square);
  }
}

void row_write(Scale scale, const Bearing *base, uint32_t age, const Bearing *now, uint32_t *row) {
  for (uint32_t i = 0; i < 2; i++) {
    row[STATE_FLAGS + i] = block_signed(pairs_get(&now->marks, i) - pairs_get(&base->marks, i));
  }
  // Twice the mean of each velocity, times the ticks for which it is trusted.
  int64_t sweep[6];
  int64_t ticks = age <= TRUSTED_SECONDS * scale.tick_rate ? age : 0;
  for (uint32_t i = 0; i < 6; i++) {
    int32_t before = pairs_get(base->velocities, i);
    int32_t after = pairs_get(now->velocities, i);
    row[STATE_VELOCITY + i] = block_signed(after - before);
    sweep[i] = (before + after) * ticks;
  }
  int64_t unit = 2LL * POSE_VELOCITY_STEPS * scale.tick_rate;
  const int64_t moved[] = {(int64_t)now->position.x - base->position.x,
                           (int64_t)now->position.y - base->position.y,
                           (int64_t)now->position.z - base->position.z};
  int64_t turn[3];
  for (uint32_t i = 0; i < 3; i++) {
    row[STATE_POSITION + i] =
        block_signed(moved[i] - divide(sweep[i] * scale.position_steps, unit));
    turn[i] = divide(sweep[3 + i] * (TURN_STEPS / 4), unit);
  }
  int64_t predicted[4];
  predict_orientation(base->orientation, turn, predicted);
  for (uint32_t i = 0; i < 4; i++) {
    row[STATE_ORIENTATION + i] = block_signed(pairs_get(now->orientation, i) - predicted[i]);
  }
}

void row_write_wheels(const Pose *pose, Bytes *rows) {
  uint32_t count = pose_wheel_count(pose);
  uint32_t *row = (uint32_t *)bytes_extend(rows, sizeof *row * WHEEL_COLUMNS * count);
  for (uint32_t i = 0; i < count; i++) {
    *row++ = pose->compressions >> 4 * i & 0xfU;
    *row++ = block_signed((int8_t)(pose->slips[i / 4] >> i % 4 * 8));
  }
}
