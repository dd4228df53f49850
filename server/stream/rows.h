// Writes a body's row of a snapshot: its state, less the client's extrapolation of its baseline.
#ifndef JOUNCE_STREAM_ROWS_H
#define JOUNCE_STREAM_ROWS_H

#include "sim/frame.h"
#include "stream/reckoning.h"

static inline Int3 scale_position(Scale scale, Int3 position) {
  int shift = __builtin_ctz(POSE_STEPS_PER_METRE) - __builtin_ctz(scale.position_steps);
  int32_t half = 1 << (shift - 1);
  return (Int3){(position.x + half) >> shift, (position.y + half) >> shift,
                (position.z + half) >> shift};
}

// Reads one of the 16-bit numbers that a QuantizedState packs two to a word.
static inline int32_t pairs_get(const uint32_t *pairs, uint32_t number) {
  return (int16_t)(pairs[number / 2] >> number % 2 * 16);
}

// Fills the STATE_COLUMNS of `row`. Both states' positions are in the steps of `scale`.
void row_write(Scale scale, const Bearing *baseline, uint32_t age, const Bearing *state, uint32_t *row);

// Appends a row for each wheel.
void row_write_wheels(const Pose *packed, Bytes *rows);

#endif
