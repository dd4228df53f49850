// Seeded random values for property tests.
#ifndef JOUNCE_TESTS_SUPPORT_RANDOM_H
#define JOUNCE_TESTS_SUPPORT_RANDOM_H

#include <stdlib.h>

#include "shaders/physics/math/rotation.h"

typedef struct Random {
  unsigned short state[3];
} Random;

static inline Random random_seeded(unsigned short seed) { return (Random){{seed, 0x5eed, seed}}; }

static inline float random_between(Random *random, float low, float high) {
  return low + (high - low) * (float)erand48(random->state);
}

// From 0 to `limit` - 1.
static inline uint32_t random_below(Random *random, size_t limit) {
  return (uint32_t)((size_t)nrand48(random->state) % limit);
}

static inline Vec3 random_vector(Random *random, float reach) {
  float x = random_between(random, -reach, reach);
  float y = random_between(random, -reach, reach);
  return v3(x, y, random_between(random, -reach, reach));
}

static inline Quat random_rotation(Random *random) {
  Vec3 v = random_vector(random, 1);
  return quat_unit(quat_of(v, random_between(random, -1, 1)));
}

#endif
