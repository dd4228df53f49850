#include <criterion/criterion.h>

#include "common/wire/delta_coding.h"
#include "tests/support/random.h"

// `div` of docs/reference/protocol.md.
static int64_t divide(int64_t n, int64_t d) {
  int64_t rest = (2 * n + d) % (2 * d);
  return (2 * n + d) / (2 * d) - (rest < 0);
}

static int32_t random_within(Random *random, int32_t limit) {
  return (int32_t)(nrand48(random->state) % (2 * limit + 1)) - limit;
}

Test(delta_coding, it_gives_the_whole_numbers_of_the_specification_up_to_the_highest_speeds) {
  Random random = random_seeded(6);
  for (int round = 0; round < 100000; round++) {
    SnapshotScale scale = {16U << round % 7,
                           round % 2 == 0 ? 60 : 505 + (uint32_t)random_within(&random, 495)};
    uint32_t age =
        (uint32_t)abs(random_within(&random, round % 3 == 0 ? 5 * (int32_t)scale.tick_rate : 9));
    int64_t t = age <= 4 * scale.tick_rate ? age : 0;
    int32_t sums[6];
    int64_t h[3];
    for (int i = 0; i < 3; i++) {
      sums[i] = random_within(&random, 2 * 500 * 16);
      sums[3 + i] = random_within(&random, 2 * 100 * 16);
      h[i] = divide(1024 * t * sums[3 + i], 32LL * scale.tick_rate);
    }
    Quat turn = random_rotation(&random);
    int64_t x = lroundf(512 * turn.v.x), y = lroundf(512 * turn.v.y), z = lroundf(512 * turn.v.z),
            w = lroundf(512 * turn.w);
    ExtrapolatedPose extrapolated = delta_extrapolate_pose(
        scale, age, sums, (double[]){(double)x, (double)y, (double)z, (double)w});
    int64_t a = h[0], b = h[1], c = h[2], n = a * a + b * b + c * c;
    const int64_t base[] = {x, y, z, w};
    const int64_t p[] = {a * w + b * z - c * y, b * w + c * x - a * z, c * w + a * y - b * x,
                         -a * x - b * y - c * z};
    bool agrees = true;
    for (int i = 0; i < 4; i++) {
      agrees &= extrapolated.orientation[i] ==
                divide(((1 << 24) - n) * base[i] + 8192 * p[i], (1 << 24) + n);
      agrees &= i == 3 || extrapolated.displacement[i] ==
                              divide(sums[i] * t * scale.position_steps, 32LL * scale.tick_rate);
    }
    if (!agrees) {
      cr_assert_fail("round %d", round);
    }
  }
}
