#include "tests/support/scene_assert.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>

#include "tests/support/scene_memory.h"

// A body's id has its index in the world in its low bits, and its generation above them.
enum { BODY_INDEX_MASK = (1 << 24) - 1 };

static struct {
  char world_name[80];
  uint64_t tick;
  uint64_t body;
} last_read;

static const char *current_test;
static jmp_buf *test_end;

void scene_begin_assertions(const char *test_name, jmp_buf *end) {
  current_test = test_name;
  test_end = end;
  last_read.world_name[0] = '\0';
}

void scene_note_read(const char *world_name, uint64_t tick, uint64_t body) {
  snprintf(last_read.world_name, sizeof last_read.world_name, "%s", world_name);
  last_read.tick = tick;
  last_read.body = body;
}

void scene_fail(SceneAssertion assertion, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *problem = scene_format_list(format, arguments);
  va_end(arguments);
  const char *body = last_read.body != 0
                         ? scene_format("body %d of ", (int)(last_read.body & BODY_INDEX_MASK))
                         : "";
  const char *context = last_read.world_name[0] == '\0'
                            ? ""
                            : scene_format(" (last read: %s\"%s\" at tick %" PRIu64 ")", body,
                                           last_read.world_name, last_read.tick);
  cr_expect_fail("%s: %s:%d: %s %s%s", current_test, assertion.file, assertion.line, assertion.text,
                 problem, context);
  longjmp(*test_end, 1);
}

void scene_assert_below(SceneAssertion assertion, double value, double limit) {
  if (!(value < limit)) {
    scene_fail(assertion, "is %.9g, not below %.9g", value, limit);
  }
}

void scene_assert_above(SceneAssertion assertion, double value, double limit) {
  if (!(value > limit)) {
    scene_fail(assertion, "is %.9g, not above %.9g", value, limit);
  }
}

void scene_assert_near(SceneAssertion assertion, double value, double expected, double tolerance) {
  if (!(fabs(value - expected) <= tolerance)) {
    scene_fail(assertion, "is %.9g, not within %g of %.9g", value, tolerance, expected);
  }
}

void scene_assert_relative(SceneAssertion assertion, double value, double expected,
                           double fraction) {
  scene_assert_near(assertion, value, expected, fmax(fabs(expected) * fraction, 1e-12));
}

static bool is_near(double value, double expected, double fraction, double tolerance) {
  return fabs(value - expected) <= fmax(fabs(expected) * fraction, tolerance);
}

void scene_assert_vec(SceneAssertion assertion, Vec value, Vec expected, double fraction,
                      double tolerance) {
  if (!is_near(value.x, expected.x, fraction, tolerance) ||
      !is_near(value.y, expected.y, fraction, tolerance) ||
      !is_near(value.z, expected.z, fraction, tolerance)) {
    scene_fail(assertion, "is (%.9g, %.9g, %.9g), not within %g or %g%% of (%.9g, %.9g, %.9g)",
               value.x, value.y, value.z, tolerance, 100 * fraction, expected.x, expected.y,
               expected.z);
  }
}

void scene_assert_rotation(SceneAssertion assertion, Rotation value, Rotation expected,
                           double tolerance) {
  scene_assert_vec(assertion, vec(value.x, value.y, value.z),
                   vec(expected.x, expected.y, expected.z), 0, tolerance);
  scene_assert_near(assertion, value.w, expected.w, tolerance);
}
