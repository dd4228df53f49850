// Whatever a server sends, the predictor gives an error, no pose or a finite one.
#include <criterion/criterion.h>
#include <float.h>

#include "tests/bench/client/courses.h"
#include "tests/support/random.h"

enum { SIDE = 9 };

typedef enum Outcome { REFUSED, UNPREDICTED, PREDICTED } Outcome;

static Status status;

static Outcome try_course(Course *course, uint32_t tick_rate) {
  Predictor *predictor = predictor_create(tick_rate, COURSE_SUBSTEPS, &course->world, &status);
  bool ok = predictor != NULL && course_teach(course, predictor, &status);
  Pb(Controls) controls = PB(CONTROLS__INIT);
  controls.throttle = controls.steer = 1;
  controls.turbo = true;
  PredictedPose pose;
  bool predicts = false;
  if (predictor != NULL) {
    predictor_add_input(predictor, course->snapshot.tick + 1, &controls);
    predicts = predictor_pose(predictor, (double)course->snapshot.tick + 7.5, &pose);
  }
  for (int i = 0; predicts && i < 3; i++) {
    cr_assert(isfinite(pose.position[i] + pose.orientation[i] + pose.velocity[i] +
                       pose.angular_velocity[i] + pose.wheels[i].compression));
  }
  cr_assert(ok || !predicts, "%s", status.message);
  predictor_destroy(predictor);
  bytes_free(&course->asset);
  return !ok ? REFUSED : predicts ? PREDICTED : UNPREDICTED;
}

// After `change` to a sound course of that kind, the error names this field.
#define REFUSES(kind, change, path)                                                                \
  do {                                                                                             \
    Course course;                                                                                 \
    course_init(&course, kind, SIDE, 1, 10);                                                       \
    (void)(change);                                                                                \
    cr_assert_eq(try_course(&course, COURSE_RATE), REFUSED, #change);                              \
    cr_assert_str_eq(status.field, path, "%s: %s", status.field, status.message);                  \
  } while (false)

#define POKE(type, offset, value) memcpy(course.asset.data + (offset), &(type){value}, sizeof(type))

Test(garbage, each_fault_is_refused_by_name) {
  REFUSES(COURSE_TERRAIN, course.gravity.y = NAN, "gravity.y");
  REFUSES(COURSE_TERRAIN, course.terrain.columns = UINT32_MAX, "terrain.columns");
  REFUSES(COURSE_TERRAIN, course.terrain.id = "short", "terrain.id");
  REFUSES(COURSE_TERRAIN, course.terrain.rows = 8192, "terrain.rows");
  REFUSES(COURSE_TERRAIN, course.asset.size--, "terrain");
  REFUSES(COURSE_TERRAIN, course.asset.size = 0, "terrain");
  REFUSES(COURSE_TERRAIN, POKE(double, 12, 1e-300), "terrain.cell_size");
  REFUSES(COURSE_TERRAIN, POKE(float, 20, -1), "terrain.frictions");
  REFUSES(COURSE_TERRAIN, POKE(float, 1100, INFINITY), "terrain.heights");
  REFUSES(COURSE_LEVEL, POKE(uint32_t, 4, UINT32_MAX), "level.triangles");
  REFUSES(COURSE_LEVEL, POKE(double, 16, NAN), "level.offset");
  REFUSES(COURSE_LEVEL, POKE(float, 40, NAN), "level.vertices");
  REFUSES(COURSE_LEVEL, POKE(uint32_t, course.asset.size - 4, 81), "level.triangles");
  REFUSES(COURSE_LEVEL, course.level.scale = 0, "scene.levels[0].scale");
  REFUSES(COURSE_LEVEL, course.origin.x = 1e30, "scene.levels[0].position.x");
  REFUSES(COURSE_TRACK, course.asset.size /= 2, "track");
  REFUSES(COURSE_TRACK, course.definition.range = NAN, "scene.fields[0].range");
  REFUSES(COURSE_TRACK, course.field.definition = NULL, "scene.fields[0].definition");
  REFUSES(COURSE_TRACK, course.hover.mass = 0, "look.mass");
  REFUSES(COURSE_TERRAIN, course.wheeled.mass = 0.1f, "look.suspension.stiffness");
  REFUSES(COURSE_TERRAIN, course.look.definition_case = 0, "look.definition");
  REFUSES(COURSE_TERRAIN, course.own.n_wheels = 45, "own.wheels");
  REFUSES(COURSE_TERRAIN, course.own.n_wheel_sums = 0, "own.wheel_sums");
  REFUSES(COURSE_TERRAIN, course.own.n_center = 2, "own.center");
  REFUSES(COURSE_TERRAIN, course.center[1] = INT64_MIN, "own.center.y");
  REFUSES(COURSE_TERRAIN, course.orientation[3] = 0, "own.orientation");
  REFUSES(COURSE_TERRAIN, course.snapshot.tick = UINT64_MAX, "tick");
}

Test(garbage, an_absurd_tick_rate_or_a_state_of_another_model_gives_no_prediction) {
  Course course;
  course_init(&course, COURSE_TERRAIN, SIDE, 1, 10);
  cr_assert_eq(try_course(&course, UINT32_MAX), REFUSED);
  course_init(&course, COURSE_TERRAIN, SIDE, 1, 10);
  course.own.n_wheels = 10;
  cr_assert_eq(try_course(&course, COURSE_RATE), UNPREDICTED);
}

static uint32_t below(Random *random, size_t count) {
  return (uint32_t)((size_t)nrand48(random->state) % count);
}

// Of any size, and often at the end of some range.
static double wild_number(Random *random) {
  const double edges[] = {0,   0.05, 0.1, 1,   10,      50,       100,
                          500, 1000, 1e6, 1e8, FLT_MAX, INFINITY, NAN};
  double size = below(random, 2) ? edges[below(random, COUNT_OF(edges))]
                                 : pow(10, random_between(random, -6, 9));
  return below(random, 4) ? size : -size;
}

static void garble_steps(Random *random, int32_t *steps, size_t count) {
  steps[below(random, count)] = (int32_t)(jrand48(random->state) >> below(random, 24));
}

static void garble_asset(Random *random, Bytes *asset) {
  double wide = wild_number(random);
  float narrow = (float)wide;
  size_t at = below(random, below(random, 2) ? 40 : asset->size - sizeof wide);
  if (below(random, 2)) {
    memcpy(asset->data + at / 4 * 4, &narrow, sizeof narrow);
  } else {
    memcpy(asset->data + (below(random, 2) ? at : at / 4 * 4), &wide, sizeof wide);
  }
}

static void garble(Random *random, Course *course, Pb(Vec3) * rates) {
  float *floats[] = {
      &course->wheeled.mass,        &course->wheeled.drag,       &course->hover.mass,
      &course->hover.pull,          &course->hover.ride_height,  &course->hover.thrust,
      &course->hover.damping_ratio, &course->level.friction,     &course->level.restitution,
      &course->definition.range,    &course->definition.strength};
  double *doubles[] = {&course->gravity.x, &course->gravity.y,   &course->origin.x,
                       &course->origin.y,  &course->level.scale, &rates[0].x,
                       &rates[1].y,        &rates[2].z};
  switch (below(random, 9)) {
  case 0:
    *floats[below(random, COUNT_OF(floats))] = (float)wild_number(random);
    break;
  case 1:
    *doubles[below(random, COUNT_OF(doubles))] = wild_number(random);
    break;
  case 2:
    garble_asset(random, &course->asset);
    break;
  case 3:
    course->center[below(random, 3)] = jrand48(random->state) * 8 >> below(random, 28);
    break;
  case 4:
    course->orientation[below(random, 4)] = (int32_t)random_between(random, -7e4f, 7e4f);
    garble_steps(random, course->driver, COUNT_OF(course->driver));
    break;
  case 5:
    garble_steps(random, course->velocities, COUNT_OF(course->velocities));
    break;
  case 6:
    garble_steps(random, course->wheels, COUNT_OF(course->wheels));
    garble_steps(random, course->wheel_sums, COUNT_OF(course->wheel_sums));
    break;
  case 7:
    course->scene.tick = UINT64_MAX >> below(random, 64);
    break;
  default:
    course->own.distant = course->definition.solid = true;
  }
}

Test(garbage, no_mix_of_wild_numbers_crashes_it) {
  const int rounds = getenv("JOUNCE_TEST_FULL") != NULL ? 60000 : 1500;
  int counts[PREDICTED + 1] = {0};
  Random random = random_seeded(11);
  for (int round = 0; round < rounds; round++) {
    Course course;
    course_init(&course, round % COURSE_KINDS, SIDE, 1, 10);
    course_write_car(&course, below(&random, 2), 10);
    Pb(Vec3) rates[] = {PB(VEC3__INIT), PB(VEC3__INIT), PB(VEC3__INIT)};
    course.definition.position = &rates[0];
    course.definition.velocity = &rates[1];
    course.definition.angular_velocity = &rates[2];
    for (uint32_t left = 1 + below(&random, 6); left > 0; left--) {
      garble(&random, &course, rates);
    }
    counts[try_course(&course, COURSE_RATE)]++;
  }
  cr_assert(counts[REFUSED] > rounds / 10 && counts[PREDICTED] > rounds / 2);
}
