// A body's quantized state at one tick, and its decoding from a row of a snapshot.
// docs/snapshots.md has the units.
#ifndef JOUNCE_MIRROR_STATE_H
#define JOUNCE_MIRROR_STATE_H

#include <assert.h>

#include "block_reader.h"
#include "stream/reckoning.h"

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

typedef uint32_t Bits __attribute__((vector_size(sizeof(Words))));
typedef int16_t Halves __attribute__((vector_size(sizeof(Words) / 2)));

// Four residuals of a row, added to four numbers. A sum wraps around, as the server's difference
// does.
static inline Words add_residuals(Words base, const uint32_t *row) {
  Bits coded;
  memcpy(&coded, row, sizeof coded);
  return (Words)((Bits)base + (coded >> 1 ^ -(coded & 1)));
}

static inline Words widen(const int16_t *from) {
  Halves halves;
  memcpy(&halves, from, sizeof halves);
  return __builtin_convertvector(halves, Words);
}

// Stores four numbers in 16 bits each. Returns non-zero lanes where a number is outside -`limit` to
// `limit` - 1. `limit` is a power of two.
static inline Bits narrow(Words words, uint32_t limit, int16_t *to) {
  Halves halves = __builtin_convertvector(words, Halves);
  memcpy(to, &halves, sizeof halves);
  return ((Bits)words + limit) & -(2 * limit);
}

// Extrapolates a baseline that is `age` ticks old, and adds a row's residuals. `state` may be the
// baseline. Returns false if a number is out of range.
static inline bool build_state(Scale scale, const MirrorState *baseline, uint32_t age,
                               const uint32_t *row, MirrorState *state) {
  const Words before[] = {widen(baseline->rates), widen(baseline->rates + 4)};
  Bits excess = narrow(add_residuals(before[0], row), INT16_MAX + 1, state->rates) |
                narrow(add_residuals(before[1], row + 4), INT16_MAX + 1, state->rates + 4);
  const Words sums[] = {before[0] + widen(state->rates), before[1] + widen(state->rates + 4)};
  const int16_t *q = baseline->orientation;
  Guess expected = reckon(scale, age, (const int32_t *)sums + STATE_VELOCITY,
                       (const double[]){q[0], q[1], q[2], q[3]});
  for (uint32_t i = 0; i < 3; i++) {
    state->position[i] = (int32_t)((uint32_t)baseline->position[i] + (uint32_t)expected.move[i] +
                                   (uint32_t)block_to_signed(row[STATE_POSITION + i]));
  }
  excess |= narrow(add_residuals(expected.orientation, row + STATE_ORIENTATION),
                   2 * POSE_ORIENTATION_STEPS, state->orientation);
  return (excess[0] | excess[1] | excess[2] | excess[3]) == 0;
}

#endif
