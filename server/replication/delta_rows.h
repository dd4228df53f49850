// Writes a body's row of a snapshot: its state, less the client's extrapolation of its baseline.
#ifndef JOUNCE_SERVER_REPLICATION_DELTA_ROWS_H
#define JOUNCE_SERVER_REPLICATION_DELTA_ROWS_H

#include "common/wire/delta_coding.h"
#include "server/sim/frame.h"

static inline Int3 snapshot_quantize_position(SnapshotScale scale, Int3 position) {
  int shift = __builtin_ctz(QUANTIZED_STEPS_PER_METRE) - __builtin_ctz(scale.position_steps);
  int32_t half = 1 << (shift - 1);
  return (Int3){(position.x + half) >> shift, (position.y + half) >> shift,
                (position.z + half) >> shift};
}

// Reads one of the 16-bit numbers that a QuantizedState packs two to a word.
static inline int32_t int16_pairs_get(const uint32_t *pairs, uint32_t number) {
  return (int16_t)(pairs[number / 2] >> number % 2 * 16);
}

// Fills the STATE_COLUMNS of `row`. Both states' positions are in the steps of `scale`.
void delta_rows_write_state(SnapshotScale scale, const QuantizedState *baseline, uint32_t age,
                            const QuantizedState *state, uint32_t *row);

// Appends a row for each wheel.
void delta_rows_write_wheels(const PackedBody *packed, Bytes *rows);

#endif
