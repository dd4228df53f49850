// Assertions on numbers. A failure shows both values, and which body, world and tick the test read
// last, which tells the cases of a test apart. NaN fails every one of them.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_ASSERT_H
#define JOUNCE_TESTS_SUPPORT_SCENE_ASSERT_H

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

#include "tests/support/scene_math.h"

typedef struct SceneAssertion {
  const char *file;
  int line;
  const char *text;
} SceneAssertion;

#define SCENE_ASSERTION(text) ((SceneAssertion){__FILE__, __LINE__, text})

#define ASSERT(condition)                                                                          \
  ((condition) ? (void)0 : scene_fail(SCENE_ASSERTION(#condition), "is false"))
#define ASSERT_LT(value, limit) scene_assert_below(SCENE_ASSERTION(#value), value, limit)
#define ASSERT_GT(value, limit) scene_assert_above(SCENE_ASSERTION(#value), value, limit)
#define ASSERT_NEAR(value, expected, tolerance)                                                    \
  scene_assert_near(SCENE_ASSERTION(#value), value, expected, tolerance)
// The tolerance is a fraction of the expected value.
#define ASSERT_RELATIVE(value, expected, fraction)                                                 \
  scene_assert_relative(SCENE_ASSERTION(#value), value, expected, fraction)
// These three apply the tolerance to each component.
#define ASSERT_VEC_NEAR(value, expected, tolerance)                                                \
  scene_assert_vec(SCENE_ASSERTION(#value), value, expected, 0, tolerance)
#define ASSERT_VEC_RELATIVE(value, expected, fraction)                                             \
  scene_assert_vec(SCENE_ASSERTION(#value), value, expected, fraction, 1e-12)
#define ASSERT_ROTATION_NEAR(value, expected, tolerance)                                           \
  scene_assert_rotation(SCENE_ASSERTION(#value), value, expected, tolerance)

// Fails the test, and does not return.
_Noreturn void scene_fail(SceneAssertion assertion, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// For scene_run: from here on, failures name `test_name` and then jump to `end`.
void scene_begin_assertions(const char *test_name, jmp_buf *end);

// Records what the test has read last. A `body` of 0 stands for several, or none.
void scene_note_read(const char *world_name, uint64_t tick, uint64_t body);

void scene_assert_below(SceneAssertion assertion, double value, double limit);
void scene_assert_above(SceneAssertion assertion, double value, double limit);
void scene_assert_near(SceneAssertion assertion, double value, double expected, double tolerance);
void scene_assert_relative(SceneAssertion assertion, double value, double expected,
                           double fraction);
// The larger of the two tolerances applies.
void scene_assert_vec(SceneAssertion assertion, Vec value, Vec expected, double fraction,
                      double tolerance);
void scene_assert_rotation(SceneAssertion assertion, Rotation value, Rotation expected,
                           double tolerance);

#endif
