// A body's quantized state at one tick, and its decoding from a row of a snapshot.
// docs/reference/protocol.md has the units.
#ifndef JOUNCE_CLIENTS_C_CORE_REPLICATION_MIRROR_STATE_H
#define JOUNCE_CLIENTS_C_CORE_REPLICATION_MIRROR_STATE_H

#include <assert.h>

#include "common/wire/block_reader.h"
#include "common/wire/delta_coding.h"

typedef struct MirrorState {
  _Alignas(8) uint64_t tick;
  int32_t position[3];
  int16_t rates[STATE_POSITION]; // the columns before the position
  int16_t orientation[4];
  uint32_t compressions; // four bits for each wheel
  int8_t slips[MAX_WHEELS];
  uint8_t wheel_count;
  // Ticks since the previous snapshot. If that snapshot left the body out, the body was not moving
  // then.
  uint8_t gap;
} MirrorState;

static_assert(sizeof(MirrorState) == 64, "a cache line");

typedef uint32_t Uint32x4 __attribute__((vector_size(sizeof(Int32x4))));
typedef int16_t Int16x4 __attribute__((vector_size(sizeof(Int32x4) / 2)));

// Four residuals of a row, added to four numbers. A sum wraps around, as the server's difference
// does.
static inline Int32x4 add_residuals(Int32x4 base, const uint32_t *row) {
  Uint32x4 coded;
  memcpy(&coded, row, sizeof coded);
  return (Int32x4)((Uint32x4)base + (coded >> 1 ^ -(coded & 1)));
}

static inline Int32x4 widen_int16(const int16_t *from) {
  Int16x4 halves;
  memcpy(&halves, from, sizeof halves);
  return __builtin_convertvector(halves, Int32x4);
}

// Stores four numbers in 16 bits each. Returns non-zero lanes where a number is outside -`limit` to
// `limit` - 1. `limit` is a power of two.
static inline Uint32x4 narrow_to_int16(Int32x4 words, uint32_t limit, int16_t *to) {
  Int16x4 halves = __builtin_convertvector(words, Int16x4);
  memcpy(to, &halves, sizeof halves);
  return ((Uint32x4)words + limit) & -(2 * limit);
}

// Extrapolates a baseline that is `age` ticks old, and adds a row's residuals. `state` may be the
// baseline. Returns false if a number is out of range.
static inline bool mirror_state_decode(SnapshotScale scale, const MirrorState *baseline,
                                       uint32_t age, const uint32_t *row, MirrorState *state) {
  const Int32x4 before[] = {widen_int16(baseline->rates), widen_int16(baseline->rates + 4)};
  Uint32x4 excess =
      narrow_to_int16(add_residuals(before[0], row), INT16_MAX + 1, state->rates) |
      narrow_to_int16(add_residuals(before[1], row + 4), INT16_MAX + 1, state->rates + 4);
  const Int32x4 sums[] = {before[0] + widen_int16(state->rates),
                          before[1] + widen_int16(state->rates + 4)};
  const int16_t *q = baseline->orientation;
  ExtrapolatedPose expected = delta_extrapolate_pose(
      scale, age, (const int32_t *)sums + STATE_VELOCITY, (const double[]){q[0], q[1], q[2], q[3]});
  for (uint32_t i = 0; i < 3; i++) {
    state->position[i] =
        (int32_t)((uint32_t)baseline->position[i] + (uint32_t)expected.displacement[i] +
                  (uint32_t)zigzag_decode(row[STATE_POSITION + i]));
  }
  excess |= narrow_to_int16(add_residuals(expected.orientation, row + STATE_ORIENTATION),
                            2 * QUANTIZED_ORIENTATION_STEPS, state->orientation);
  return (excess[0] | excess[1] | excess[2] | excess[3]) == 0;
}

#endif
