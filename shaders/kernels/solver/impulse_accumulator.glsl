// Sums of velocities or impulses that many invocations add to, in fixed point.
#ifndef JOUNCE_SHADERS_KERNELS_SOLVER_IMPULSE_ACCUMULATOR_GLSL
#define JOUNCE_SHADERS_KERNELS_SOLVER_IMPULSE_ACCUMULATOR_GLSL

#define ACCUMULATOR_ADD(accumulator, linear, angular)                                              \
  [[unroll]] for (int axis = 0; axis < 3; axis++) {                                                \
    atomicAdd(accumulator.sums[axis], uint64_t(int64_t((linear)[axis] * ACCUMULATOR_SCALE)));      \
    atomicAdd(accumulator.sums[3 + axis], uint64_t(int64_t((angular)[axis] * ACCUMULATOR_SCALE))); \
  }

const ImpulseAccumulator ACCUMULATOR_ZERO =
    ImpulseAccumulator(uint64_t[](0ul, 0ul, 0ul, 0ul, 0ul, 0ul));

// `first` is 0 for the linear sum, and 3 for the angular one.
vec3 accumulator_read(ImpulseAccumulator accumulator, int first) {
  return vec3(int64_t(accumulator.sums[first]), int64_t(accumulator.sums[first + 1]),
              int64_t(accumulator.sums[first + 2])) /
         ACCUMULATOR_SCALE;
}

#endif
