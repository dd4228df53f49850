#include "stream/rows.h"

#include "stream/block.h"

void row_write(Scale scale, const Bearing *baseline, uint32_t age, const Bearing *state, uint32_t *row) {
  for (uint32_t i = 0; i < 2; i++) {
    row[STATE_FLAGS + i] = block_signed(pairs_get(&state->marks, i) - pairs_get(&baseline->marks, i));
  }
  int32_t sums[6];
  for (uint32_t i = 0; i < 6; i++) {
    int32_t before = pairs_get(baseline->velocities, i);
    int32_t after = pairs_get(state->velocities, i);
    row[STATE_VELOCITY + i] = block_signed(after - before);
    sums[i] = before + after;
  }
  double orientation[4];
  for (uint32_t i = 0; i < 4; i++) {
    orientation[i] = pairs_get(baseline->orientation, i);
  }
  Guess expected = reckon(scale, age, sums, orientation);
  const int64_t moved[] = {(int64_t)state->position.x - baseline->position.x,
                           (int64_t)state->position.y - baseline->position.y,
                           (int64_t)state->position.z - baseline->position.z};
  for (uint32_t i = 0; i < 3; i++) {
    row[STATE_POSITION + i] = block_signed(moved[i] - expected.move[i]);
  }
  for (uint32_t i = 0; i < 4; i++) {
    row[STATE_ORIENTATION + i] =
        block_signed(pairs_get(state->orientation, i) - expected.orientation[i]);
  }
}

void row_write_wheels(const Pose *packed, Bytes *rows) {
  uint32_t count = pose_wheel_count(packed);
  uint32_t *row = (uint32_t *)bytes_extend(rows, sizeof *row * WHEEL_COLUMNS * count);
  for (uint32_t i = 0; i < count; i++) {
    *row++ = packed->compressions >> 4 * i & 0xfU;
    *row++ = block_signed((int8_t)(packed->slips[i / 4] >> i % 4 * 8));
  }
}
