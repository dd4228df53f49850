// Sums of velocities or impulses that many invocations add to, in fixed point.
#ifndef JOUNCE_SHADERS_SOLVE_OWED_GLSL
#define JOUNCE_SHADERS_SOLVE_OWED_GLSL

#define OWED_ADD(accumulator, linear, angular)                                                            \
  [[unroll]] for (int axis = 0; axis < 3; axis++) {                                                \
    atomicAdd(accumulator.sums[axis], uint64_t(int64_t((linear)[axis] * OWED_STEPS)));                    \
    atomicAdd(accumulator.sums[3 + axis], uint64_t(int64_t((angular)[axis] * OWED_STEPS)));               \
  }

const Owed NOTHING_OWED = Owed(uint64_t[](0ul, 0ul, 0ul, 0ul, 0ul, 0ul));

// `first` is 0 for the linear sum, and 3 for the angular one.
vec3 owed_part(Owed accumulator, int first) {
  return vec3(int64_t(accumulator.sums[first]), int64_t(accumulator.sums[first + 1]),
              int64_t(accumulator.sums[first + 2])) /
         OWED_STEPS;
}

#endif
