// Delta coding of snapshots, shared by the server and libjounce. docs/reference/protocol.md has the
// format.
//
// A body's state is coded against its baseline, a state that the client has acknowledged, as in
// Quake III. The baseline is first extrapolated to the new tick (dead reckoning), so a body in
// smooth motion leaves residuals near zero. For each snapshot the server:
//
// 1. finds the bodies in view that have changed, and ranks them by Glenn Fiedler's priority
//    accumulator (server/replication/interest.h);
// 2. takes as many as fit the budget, and subtracts each one's extrapolated baseline from its
//    quantized state (server/replication/delta_rows.h). A body with no baseline is an arrival,
//    coded against an anchor position;
// 3. packs the rows of residuals with a variable-length code (block_writer.h);
// 4. records the packet, whose states become baselines once it is acknowledged
//    (server/replication/baselines.h).
//
// The client runs the same extrapolation and adds the residuals
// (clients/c/core/replication/mirror_state.h).
//
// Invariants:
// - The extrapolation is exact integer arithmetic below 2^53, so both ends agree to the bit.
// - A baseline is among the last BASELINE_HISTORY states sent of its body, which the client keeps.
// - No packet is resent. The bodies of a lost one are sent again with their newer states.
#ifndef JOUNCE_COMMON_WIRE_DELTA_CODING_H
#define JOUNCE_COMMON_WIRE_DELTA_CODING_H

#include "shaders/physics/records/layout.h"

enum { HEAD_HANDLE, HEAD_AGE, HEAD_WHEELS, HEAD_COLUMNS };
enum {
  STATE_FLAGS,
  STATE_STEER,
  STATE_VELOCITY,
  STATE_SPIN = STATE_VELOCITY + 3,
  STATE_POSITION = STATE_SPIN + 3,
  STATE_ORIENTATION = STATE_POSITION + 3,
  STATE_COLUMNS = STATE_ORIENTATION + 4,
};
enum { WHEEL_COLUMNS = 2 };
enum { MAX_EXTRAPOLATION_SECONDS = 4, TURN_STEPS = 4096, MAX_ROW_BOOST = 8 };

// How fast each column's order grows with a row's boost. An older baseline leaves larger residuals,
// and more so for a pose than for a velocity.
static const uint8_t state_slopes[STATE_COLUMNS] = {0, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3};

static inline uint8_t delta_row_boost(uint32_t age, uint32_t least_age) {
  int doublings = __builtin_clzll(2ULL * least_age + 1) - __builtin_clzll(2ULL * age + 1);
  return (uint8_t)min_int(doublings, MAX_ROW_BOOST);
}

typedef struct SnapshotScale {
  uint32_t position_steps; // per metre: a power of two, below QUANTIZED_STEPS_PER_METRE
  uint32_t tick_rate;
} SnapshotScale;

// Doubles hold the integers of any real body exactly, and SIMD divides two of them at a time.
typedef double Double2 __attribute__((vector_size(2 * sizeof(double))));
typedef int32_t Int32x2 __attribute__((vector_size(2 * sizeof(int32_t))));
typedef int32_t Int32x4 __attribute__((vector_size(4 * sizeof(int32_t))));

// Rounds to the nearest integer, with halves going up. Each quotient must be above -`bias`.
static inline Int32x2 delta_divide_rounded(Double2 dividends, double divisor, int32_t bias) {
  return __builtin_convertvector((dividends + (bias + 0.5) * divisor) / divisor, Int32x2) - bias;
}

// Rotates `q` by the Cayley transform of (a, b, c), which is a quarter of the rotation vector. This
// needs no sine.
static inline Int32x4 delta_extrapolate_orientation(const double *q, double a, double b, double c) {
  const Double2 xy = {q[0], q[1]};
  const Double2 zw = {q[2], q[3]};
  const Double2 y_x = {q[1], -q[0]};
  const Double2 w_z = {q[3], -q[2]};
  const Double2 products[] = {a * w_z + b * zw - c * y_x, a * y_x - b * xy + c * w_z};
  const double one = (double)TURN_STEPS * TURN_STEPS;
  double square = a * a + b * b + c * c;
  const int32_t bias = 2 * QUANTIZED_ORIENTATION_STEPS;
  Int32x2 low = delta_divide_rounded((one - square) * xy + 2.0 * TURN_STEPS * products[0],
                                     one + square, bias);
  Int32x2 high = delta_divide_rounded((one - square) * zw + 2.0 * TURN_STEPS * products[1],
                                      one + square, bias);
  return (Int32x4){low[0], low[1], high[0], high[1]};
}

typedef struct ExtrapolatedPose {
  int32_t displacement[3];
  Int32x4 orientation;
} ExtrapolatedPose;

// Extrapolates a baseline over `age` ticks at the mean of its velocities and the new ones. `sums`
// are the baseline's six velocities plus the new six, each of 16 bits. `orientation` is the
// baseline's.
static inline ExtrapolatedPose delta_extrapolate_pose(SnapshotScale scale, uint32_t age,
                                                      const int32_t *sums,
                                                      const double *orientation) {
  enum { MAX_DISPLACEMENT = 1 << 24 };
  double ticks = age <= MAX_EXTRAPOLATION_SECONDS * scale.tick_rate ? age : 0;
  double unit = 2.0 * QUANTIZED_VELOCITY_STEPS * scale.tick_rate;
  const Double2 steps = ticks * (Double2){scale.position_steps, TURN_STEPS / 4.0};
  Int32x2 displacement[3]; // for each axis: the translation along it and the rotation about it
  for (uint32_t i = 0; i < 3; i++) {
    displacement[i] =
        delta_divide_rounded((Double2){sums[i], sums[3 + i]} * steps, unit, MAX_DISPLACEMENT);
  }
  return (ExtrapolatedPose){{displacement[0][0], displacement[1][0], displacement[2][0]},
                            delta_extrapolate_orientation(orientation, displacement[0][1],
                                                          displacement[1][1], displacement[2][1])};
}

#endif
