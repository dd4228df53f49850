// Whatever a server sends, the predictor gives an error, no pose or a finite one.
#include <criterion/criterion.h>
#include <float.h>

#include "tests/bench/client/canned_world.h"
#include "tests/support/random.h"

enum { SIDE = 9 };

typedef enum PredictorOutcome { REFUSED, UNPREDICTED, PREDICTED } PredictorOutcome;

static Status status;

static PredictorOutcome try_predicting(CannedWorld *canned, uint32_t tick_rate) {
  Predictor *predictor = predictor_create(tick_rate, CANNED_SUBSTEPS, &canned->world, &status);
  bool ok = predictor != NULL && canned_world_serve_needs(canned, predictor, &status);
  Pb(Controls) controls = PB(CONTROLS__INIT);
  controls.throttle = controls.steer = 1;
  controls.turbo = true;
  PredictedPose pose;
  bool predicts = false;
  if (predictor != NULL) {
    predictor_add_input(predictor, canned->snapshot.tick + 1, &controls);
    predicts = predictor_pose(predictor, (double)canned->snapshot.tick + 7.5, &pose);
  }
  for (int i = 0; predicts && i < 3; i++) {
    cr_assert(isfinite(pose.position[i] + pose.orientation[i] + pose.velocity[i] +
                       pose.angular_velocity[i] + pose.wheels[i].compression));
  }
  cr_assert(ok || !predicts, "%s", status.message);
  predictor_destroy(predictor);
  bytes_free(&canned->asset);
  return !ok ? REFUSED : predicts ? PREDICTED : UNPREDICTED;
}

// Applies `change` to a valid world of that kind, and expects an error that names the field `path`.
#define REFUSES(kind, change, path)                                                                \
  do {                                                                                             \
    CannedWorld canned;                                                                            \
    canned_world_init(&canned, kind, SIDE, 1, 10);                                                 \
    (void)(change);                                                                                \
    cr_assert_eq(try_predicting(&canned, CANNED_RATE), REFUSED, #change);                          \
    cr_assert_str_eq(status.field, path, "%s: %s", status.field, status.message);                  \
  } while (false)

#define POKE(type, offset, value) memcpy(canned.asset.data + (offset), &(type){value}, sizeof(type))

Test(malformed_data, each_fault_is_refused_by_name) {
  REFUSES(CANNED_TERRAIN, canned.gravity.y = NAN, "gravity.y");
  REFUSES(CANNED_TERRAIN, canned.terrain.columns = UINT32_MAX, "terrain.columns");
  REFUSES(CANNED_TERRAIN, canned.terrain.id = "short", "terrain.id");
  REFUSES(CANNED_TERRAIN, canned.terrain.rows = 8192, "terrain.rows");
  REFUSES(CANNED_TERRAIN, canned.asset.size--, "terrain");
  REFUSES(CANNED_TERRAIN, canned.asset.size = 0, "terrain");
  REFUSES(CANNED_TERRAIN, POKE(double, 12, 1e-300), "terrain.cell_size");
  REFUSES(CANNED_TERRAIN, POKE(float, 20, -1), "terrain.frictions");
  REFUSES(CANNED_TERRAIN, POKE(float, 1100, INFINITY), "terrain.heights");
  REFUSES(CANNED_LEVEL, POKE(uint32_t, 4, UINT32_MAX), "level.triangles");
  REFUSES(CANNED_LEVEL, POKE(double, 16, NAN), "level.offset");
  REFUSES(CANNED_LEVEL, POKE(float, 40, NAN), "level.vertices");
  REFUSES(CANNED_LEVEL, POKE(uint32_t, canned.asset.size - 4, 81), "level.triangles");
  REFUSES(CANNED_LEVEL, canned.level.scale = 0, "scene.levels[0].scale");
  REFUSES(CANNED_LEVEL, canned.origin.x = 1e30, "scene.levels[0].position.x");
  REFUSES(CANNED_TRACK, canned.asset.size /= 2, "track");
  REFUSES(CANNED_TRACK, canned.definition.range = NAN, "scene.fields[0].range");
  REFUSES(CANNED_TRACK, canned.field.definition = NULL, "scene.fields[0].definition");
  REFUSES(CANNED_TRACK, canned.hover.mass = 0, "look.mass");
  REFUSES(CANNED_TERRAIN, canned.wheeled.mass = 0.1f, "look.suspension.stiffness");
  REFUSES(CANNED_TERRAIN, canned.look.definition_case = 0, "look.definition");
  REFUSES(CANNED_TERRAIN, canned.own.n_wheels = 45, "own.wheels");
  REFUSES(CANNED_TERRAIN, canned.own.n_wheel_sums = 0, "own.wheel_sums");
  REFUSES(CANNED_TERRAIN, canned.own.n_center = 2, "own.center");
  REFUSES(CANNED_TERRAIN, canned.center[1] = INT64_MIN, "own.center.y");
  REFUSES(CANNED_TERRAIN, canned.orientation[3] = 0, "own.orientation");
  REFUSES(CANNED_TERRAIN, canned.snapshot.tick = UINT64_MAX, "tick");
}

Test(malformed_data, an_absurd_tick_rate_or_a_state_of_another_model_gives_no_prediction) {
  CannedWorld canned;
  canned_world_init(&canned, CANNED_TERRAIN, SIDE, 1, 10);
  cr_assert_eq(try_predicting(&canned, UINT32_MAX), REFUSED);
  canned_world_init(&canned, CANNED_TERRAIN, SIDE, 1, 10);
  canned.own.n_wheels = 10;
  cr_assert_eq(try_predicting(&canned, CANNED_RATE), UNPREDICTED);
}

// A number of any magnitude, which is often the limit of some range.
static double extreme_number(Random *random) {
  const double edges[] = {0,   0.05, 0.1, 1,   10,      50,       100,
                          500, 1000, 1e6, 1e8, FLT_MAX, INFINITY, NAN};
  double size = random_below(random, 2) ? edges[random_below(random, COUNT_OF(edges))]
                                        : pow(10, random_between(random, -6, 9));
  return random_below(random, 4) ? size : -size;
}

static void corrupt_steps(Random *random, int32_t *steps, size_t count) {
  steps[random_below(random, count)] =
      (int32_t)(jrand48(random->state) >> random_below(random, 24));
}

static void corrupt_asset(Random *random, Bytes *asset) {
  double wide = extreme_number(random);
  float narrow = (float)wide;
  size_t at = random_below(random, random_below(random, 2) ? 40 : asset->size - sizeof wide);
  if (random_below(random, 2)) {
    memcpy(asset->data + at / 4 * 4, &narrow, sizeof narrow);
  } else {
    memcpy(asset->data + (random_below(random, 2) ? at : at / 4 * 4), &wide, sizeof wide);
  }
}

static void corrupt(Random *random, CannedWorld *canned, Pb(Vec3) * rates) {
  float *floats[] = {
      &canned->wheeled.mass,        &canned->wheeled.drag,       &canned->hover.mass,
      &canned->hover.pull,          &canned->hover.ride_height,  &canned->hover.thrust,
      &canned->hover.damping_ratio, &canned->level.friction,     &canned->level.restitution,
      &canned->definition.range,    &canned->definition.strength};
  double *doubles[] = {&canned->gravity.x, &canned->gravity.y,   &canned->origin.x,
                       &canned->origin.y,  &canned->level.scale, &rates[0].x,
                       &rates[1].y,        &rates[2].z};
  switch (random_below(random, 9)) {
  case 0:
    *floats[random_below(random, COUNT_OF(floats))] = (float)extreme_number(random);
    break;
  case 1:
    *doubles[random_below(random, COUNT_OF(doubles))] = extreme_number(random);
    break;
  case 2:
    corrupt_asset(random, &canned->asset);
    break;
  case 3:
    canned->center[random_below(random, 3)] =
        jrand48(random->state) * 8 >> random_below(random, 28);
    break;
  case 4:
    canned->orientation[random_below(random, 4)] = (int32_t)random_between(random, -7e4f, 7e4f);
    corrupt_steps(random, canned->driver, COUNT_OF(canned->driver));
    break;
  case 5:
    corrupt_steps(random, canned->velocities, COUNT_OF(canned->velocities));
    break;
  case 6:
    corrupt_steps(random, canned->wheels, COUNT_OF(canned->wheels));
    corrupt_steps(random, canned->wheel_sums, COUNT_OF(canned->wheel_sums));
    break;
  case 7:
    canned->scene.tick = UINT64_MAX >> random_below(random, 64);
    break;
  default:
    canned->own.distant = canned->definition.solid = true;
  }
}

Test(malformed_data, no_mix_of_extreme_numbers_crashes_the_predictor) {
  const int rounds = getenv("JOUNCE_TEST_FULL") != NULL ? 60000 : 1500;
  int counts[PREDICTED + 1] = {0};
  Random random = random_seeded(11);
  for (int round = 0; round < rounds; round++) {
    CannedWorld canned;
    canned_world_init(&canned, round % CANNED_KINDS, SIDE, 1, 10);
    canned_world_write_car(&canned, random_below(&random, 2), 10);
    Pb(Vec3) rates[] = {PB(VEC3__INIT), PB(VEC3__INIT), PB(VEC3__INIT)};
    canned.definition.position = &rates[0];
    canned.definition.velocity = &rates[1];
    canned.definition.angular_velocity = &rates[2];
    for (uint32_t left = 1 + random_below(&random, 6); left > 0; left--) {
      corrupt(&random, &canned, rates);
    }
    counts[try_predicting(&canned, CANNED_RATE)]++;
  }
  cr_assert(counts[REFUSED] > rounds / 10 && counts[PREDICTED] > rounds / 2);
}
