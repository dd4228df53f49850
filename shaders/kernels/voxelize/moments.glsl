// Sums of moments. They are integers, so the order of the additions cannot change them.
int64_t sums[MOMENT_COUNT] = int64_t[](0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

vec3 in_unit_cube(vec3 point) { return (point - parameters.grid.low) / parameters.grid.span - 0.5; }

void moments_add_point(vec3 p, float weight) {
  float terms[MOMENT_COUNT] =
      float[](1, p.x, p.y, p.z, p.x * p.x, p.y * p.y, p.z * p.z, p.x * p.y, p.y * p.z, p.z * p.x);
  [[unroll]] for (int i = 0; i < MOMENT_COUNT; i++) {
    sums[i] += int64_t(terms[i] * weight * MOMENT_ONE);
  }
}

void moments_submit() {
  [[unroll]] for (int i = 0; i < MOMENT_COUNT; i++) {
    if (sums[0] != 0) {
      atomicAdd(totals.moments[i], uint64_t(sums[i]));
    }
  }
}
