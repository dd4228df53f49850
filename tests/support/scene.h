// The fixture of the physics tests: a server inside the test's process, whose worlds advance only
// when the test steps them. Include this header alone.
//
//   SCENE_TEST(props, a_box_rests_on_the_ground) {
//     SceneWorld *world = scene_world(.terrain = scene_terrain(16, 16, 1));
//     SceneBody box = scene_prop(world, scene_cube(1), vec(8, 0.5, 8), .mass = 10);
//     scene_step(60);
//     ASSERT_NEAR(scene_state(box).position.y, 0.5, 0.002);
//   }
//
// Every call becomes a request of the public schema, and a refused request fails the test. The
// fixture keeps the process's one server in static storage. What it returns stays valid until the
// test ends, and the test frees nothing.
//
// Starting a server takes longer than most tests do. So in the quick run, the tests of a suite that
// ask for the same options take turns on one server, and Criterion lists them as one test, named
// FIRST_and_N_more. Each starts with no worlds, and a failure names its test. With a --filter that
// leaves any of them out, and in the full run, each test has a process and a server of its own.
//
// A small tick costs mostly its dispatches, and all worlds share those. So give each case of a test
// a world, or a place in one world, and step the cases together.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_H
#define JOUNCE_TESTS_SUPPORT_SCENE_H

#include <criterion/criterion.h>

#include "tests/support/scene_assert.h"
#include "tests/support/scene_bodies.h"
#include "tests/support/scene_joints.h"
#include "tests/support/scene_random.h"
#include "tests/support/scene_requests.h"

typedef enum ScenePlacement { SCENE_AT_ORIGIN, SCENE_FAR_OUT } ScenePlacement;

typedef struct SceneTest {
  const char *suite;
  const char *name;
  void (*body)(void);
  ScenePlacement placement;
  SceneOptions options;
  struct SceneTest *next;
} SceneTest;

#define SCENE_DEFINE_TEST(suite, name, body, placement, ...)                                       \
  static SceneTest suite##_##name##_scene = {                                                      \
      #suite, #name, body, placement, {.unused = 0, __VA_ARGS__}, NULL};                           \
  __attribute__((constructor)) static void suite##_##name##_register(void) {                       \
    scene_register(&suite##_##name##_scene);                                                       \
  }                                                                                                \
  Test(suite, name, .fini = scene_close) { scene_run(&suite##_##name##_scene); }

// A test whose worlds are 8 km from the origin, where floats are coarse. The full run repeats it at
// the origin. Members of SceneOptions may follow the name.
#define SCENE_TEST(suite, ...) SCENE_PLACED_TEST(SCENE_FAR_OUT, suite, __VA_ARGS__, )

// A test whose worlds are at the origin, for what does not depend on the place.
#define SCENE_TEST_AT_ORIGIN(suite, ...) SCENE_PLACED_TEST(SCENE_AT_ORIGIN, suite, __VA_ARGS__, )

#define SCENE_PLACED_TEST(placement, suite, name, ...)                                             \
  static void suite##_##name##_body(void);                                                         \
  SCENE_DEFINE_TEST(suite, name, suite##_##name##_body, placement, __VA_ARGS__)                    \
  static void suite##_##name##_body(void)

// As SCENE_TEST, once with each gatherer of terrain contacts.
#define SCENE_TEST_EACH_GATHERER(suite, name)                                                      \
  static void suite##_##name##_body(void);                                                         \
  SCENE_DEFINE_TEST(suite, name, suite##_##name##_body, SCENE_FAR_OUT, )                           \
  SCENE_DEFINE_TEST(suite, name##_by_raster, suite##_##name##_body, SCENE_FAR_OUT, .raster = true) \
  static void suite##_##name##_body(void)

// Whether JOUNCE_TEST_FULL asks for the long counts.
bool scene_is_full_run(void);

// The path of a file in the folder of public data, JOUNCE_TEST_DATA. Skips the test if it is
// absent.
const char *scene_data_path(const char *name);

// Ends the test without failing it. Criterion's own macros would also skip the tests that share its
// server.
_Noreturn void scene_skip(const char *reason);
#undef cr_skip
#undef cr_skip_test

// These are for the macros above.
void scene_register(SceneTest *test);
void scene_run(const SceneTest *test);
void scene_close(void);

#endif
