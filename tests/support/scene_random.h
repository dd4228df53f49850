// Seeded random values in double precision. C does not fix the order in which arguments are
// evaluated, so draw at most once in an expression.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_RANDOM_H
#define JOUNCE_TESTS_SUPPORT_SCENE_RANDOM_H

#include <stdint.h>

#include "tests/support/scene_math.h"

// Initialise it with any seed.
typedef struct SceneRandom {
  uint64_t state;
} SceneRandom;

// SplitMix64.
static inline double draw_between(SceneRandom *random, double low, double high) {
  uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
  return low + (high - low) * (double)((bits ^ bits >> 31U) >> 11U) * 0x1p-53;
}

// The standard normal distribution, by the Box-Muller transform.
static inline double draw_normal(SceneRandom *random) {
  double radius = sqrt(-2 * log(1 - draw_between(random, 0, 1)));
  return radius * cos(draw_between(random, 0, 2 * M_PI));
}

static inline Vec draw_in_box(SceneRandom *random, Vec low, Vec high) {
  double x = draw_between(random, low.x, high.x);
  double y = draw_between(random, low.y, high.y);
  return vec(x, y, draw_between(random, low.z, high.z));
}

// Each component is between -reach and reach.
static inline Vec draw_vec(SceneRandom *random, double reach) {
  return draw_in_box(random, vec(-reach, -reach, -reach), vec(reach, reach, reach));
}

static inline Vec draw_normal_vec(SceneRandom *random) {
  double x = draw_normal(random);
  double y = draw_normal(random);
  return vec(x, y, draw_normal(random));
}

// Every rotation is equally likely.
static inline Rotation draw_rotation(SceneRandom *random) {
  Vec v = draw_normal_vec(random);
  double w = draw_normal(random);
  double length = sqrt(vec_dot(v, v) + w * w);
  return (Rotation){v.x / length, v.y / length, v.z / length, w / length};
}

#endif
