// Delta coding of snapshots, shared by the server and libjounce. docs/snapshots.md has the format.
//
// A body's state is coded against its baseline, a state that the client has acknowledged, as in
// Quake III. The baseline is first extrapolated to the new tick (dead reckoning), so a body in
// smooth motion leaves residuals near zero. For each snapshot the server:
//
// 1. finds the bodies in view that have changed, and ranks them by Glenn Fiedler's priority
//    accumulator (server/stream/interest.h);
// 2. takes as many as fit the budget, and subtracts each one's extrapolated baseline from its
//    quantized state (server/stream/rows.h). A body with no baseline is an arrival, coded against
//    an anchor position;
// 3. packs the rows of residuals with a variable-length code (server/stream/block.h);
// 4. records the packet, whose states become baselines once it is acknowledged
//    (server/stream/ledger.h).
//
// The client runs the same extrapolation and adds the residuals (clients/c/src/mirror_state.h).
//
// Invariants:
// - The extrapolation is exact integer arithmetic below 2^53, so both ends agree to the bit.
// - A baseline is among the last BASELINE_HISTORY states sent of its body, which the client keeps.
// - No packet is resent. The bodies of a lost one are sent again with their newer states.
#ifndef JOUNCE_STREAM_RECKONING_H
#define JOUNCE_STREAM_RECKONING_H

#include "shaders/layout.h"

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
enum { TRUSTED_SECONDS = 4, TURN_STEPS = 4096, MOST_BOOST = 8 };

// How fast each column's order grows with a row's boost. An older baseline leaves larger residuals,
// and more so for a pose than for a velocity.
static const uint8_t state_slopes[STATE_COLUMNS] = {0, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3};

static inline uint8_t row_boost(uint32_t age, uint32_t least_age) {
  int doublings = __builtin_clzll(2ULL * least_age + 1) - __builtin_clzll(2ULL * age + 1);
  return (uint8_t)min_int(doublings, MOST_BOOST);
}

typedef struct Scale {
  uint32_t position_steps; // per metre: a power of two, below POSE_STEPS_PER_METRE
  uint32_t tick_rate;
} Scale;

// Doubles hold the integers of any real body exactly, and SIMD divides two of them at a time.
typedef double Twins __attribute__((vector_size(2 * sizeof(double))));
typedef int32_t WholeTwins __attribute__((vector_size(2 * sizeof(int32_t))));
typedef int32_t Words __attribute__((vector_size(4 * sizeof(int32_t))));

// Rounds to the nearest integer, with halves going up. Each quotient must be above -`bias`.
static inline WholeTwins reckon_quotients(Twins dividends, double divisor, int32_t bias) {
  return __builtin_convertvector((dividends + (bias + 0.5) * divisor) / divisor, WholeTwins) -
         bias;
}

// Rotates `q` by the Cayley transform of (a, b, c), which is a quarter of the rotation vector. This
// needs no sine.
static inline Words reckon_orientation(const double *q, double a, double b, double c) {
  const Twins xy = {q[0], q[1]};
  const Twins zw = {q[2], q[3]};
  const Twins y_x = {q[1], -q[0]};
  const Twins w_z = {q[3], -q[2]};
  const Twins products[] = {a * w_z + b * zw - c * y_x, a * y_x - b * xy + c * w_z};
  const double one = (double)TURN_STEPS * TURN_STEPS;
  double square = a * a + b * b + c * c;
  const int32_t bias = 2 * POSE_ORIENTATION_STEPS;
  WholeTwins low =
      reckon_quotients((one - square) * xy + 2.0 * TURN_STEPS * products[0], one + square, bias);
  WholeTwins high =
      reckon_quotients((one - square) * zw + 2.0 * TURN_STEPS * products[1], one + square, bias);
  return (Words){low[0], low[1], high[0], high[1]};
}

typedef struct Guess {
  int32_t move[3];
  Words orientation;
} Guess;

// Extrapolates a baseline over `age` ticks at the mean of its velocities and the new ones. `sums`
// are the baseline's six velocities plus the new six, each of 16 bits. `orientation` is the
// baseline's.
static inline Guess reckon(Scale scale, uint32_t age, const int32_t *sums,
                           const double *orientation) {
  enum { MOST_SWEEP = 1 << 24 };
  double ticks = age <= TRUSTED_SECONDS * scale.tick_rate ? age : 0;
  double unit = 2.0 * POSE_VELOCITY_STEPS * scale.tick_rate;
  const Twins steps = ticks * (Twins){scale.position_steps, TURN_STEPS / 4.0};
  WholeTwins displacement[3]; // for each axis: the translation along it and the rotation about it
  for (uint32_t i = 0; i < 3; i++) {
    displacement[i] = reckon_quotients((Twins){sums[i], sums[3 + i]} * steps, unit, MOST_SWEEP);
  }
  return (Guess){{displacement[0][0], displacement[1][0], displacement[2][0]},
                 reckon_orientation(orientation, displacement[0][1], displacement[1][1], displacement[2][1])};
}

#endif
