#include "server/replication/delta_rows.h"

#include "common/wire/block_writer.h"

void delta_rows_write_state(SnapshotScale scale, const QuantizedState *baseline, uint32_t age,
                            const QuantizedState *state, uint32_t *row) {
  for (uint32_t i = 0; i < 2; i++) {
    row[STATE_FLAGS + i] = zigzag_encode(int16_pairs_get(&state->flags_and_steer, i) -
                                         int16_pairs_get(&baseline->flags_and_steer, i));
  }
  int32_t sums[6];
  for (uint32_t i = 0; i < 6; i++) {
    int32_t before = int16_pairs_get(baseline->velocities, i);
    int32_t after = int16_pairs_get(state->velocities, i);
    row[STATE_VELOCITY + i] = zigzag_encode(after - before);
    sums[i] = before + after;
  }
  double orientation[4];
  for (uint32_t i = 0; i < 4; i++) {
    orientation[i] = int16_pairs_get(baseline->orientation, i);
  }
  ExtrapolatedPose expected = delta_extrapolate_pose(scale, age, sums, orientation);
  const int64_t moved[] = {(int64_t)state->position.x - baseline->position.x,
                           (int64_t)state->position.y - baseline->position.y,
                           (int64_t)state->position.z - baseline->position.z};
  for (uint32_t i = 0; i < 3; i++) {
    row[STATE_POSITION + i] = zigzag_encode(moved[i] - expected.displacement[i]);
  }
  for (uint32_t i = 0; i < 4; i++) {
    row[STATE_ORIENTATION + i] =
        zigzag_encode(int16_pairs_get(state->orientation, i) - expected.orientation[i]);
  }
}

void delta_rows_write_wheels(const PackedBody *packed, Bytes *rows) {
  uint32_t count = packed_body_wheel_count(packed);
  uint32_t *row = (uint32_t *)bytes_extend(rows, sizeof *row * WHEEL_COLUMNS * count);
  for (uint32_t i = 0; i < count; i++) {
    *row++ = packed->compressions >> 4 * i & 0xfU;
    *row++ = zigzag_encode((int8_t)(packed->slips[i / 4] >> i % 4 * 8));
  }
}
