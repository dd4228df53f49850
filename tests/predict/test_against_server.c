// The predictor against the kernels, tick by tick.
#include <criterion/criterion.h>

#include "server/protocol/controls.h"
#include "server/sim/lifecycle.h"
#include "tests/predict/session.h"
#include "tests/support/car_world.h"

#define HILLS                                                                                      \
  "terrain: {generate: {size: 257, seed: 7, wavelength: 48}, height_scale: 20, friction: 0.9},"    \
  "terrain_origin: [7872.3, 0, -8128.6],"
#define ON_HILLS(model)                                                                            \
  "vehicles: [{model: " model ", position: [8000, 0, -8000], on_ground: true}]"
#define LEVEL                                                                                      \
  "props: [{shape: {mesh: level}, position: [8000.3, 5, -8000.1], scale: 1.5, static: true,"       \
  "friction: 0.8, orientation: [0.01, 0.3, 0.02, 0.95]}],"
#define ON_LEVEL(model) "vehicles: [{model: " model ", position: [8000, 6.5, -8000]}]"
#define LOOP                                                                                       \
  "points: [[0, 0, 0], [60, 4, 90], [150, 12, 60], [150, 0, -60], [60, -5, -90]], closed: true"

static Sim *sim;
static void start(void) { sim = test_sim_create(GATHERER_COMPUTE); }
static void stop(void) { sim_destroy(sim); }
TestSuite(prediction, .init = start, .fini = stop);

// Waves, 160 m a side about the origin.
static Bytes wavy_level(void) {
  enum { SIDE = 41 };
  Bytes text = {0};
  for (int i = 0; i < SIDE * SIDE; i++) {
    int x = i % SIDE * 4 - 80;
    int z = i / SIDE * 4 - 80;
    bytes_print(&text, "v %d %f %d\n", x, 0.6 * sin(x / 7.0) * sin(z / 9.0), z);
    if (i % SIDE > 0 && i > SIDE) {
      bytes_print(&text, "f %d %d %d %d\n", i - SIDE, i, i + 1, i + 1 - SIDE);
    }
  }
  return text;
}

static void add_box(Bytes *text, Vec3 center, Vec3 half) {
  for (int i = 0; i < 8; i++) {
    Vec3 at = v3_add(center, v3_mul(half, v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)));
    bytes_print(text, "v %f %f %f\n", (double)at.x, (double)at.y, (double)at.z);
  }
  bytes_print(text, "f -8 -7 -5 -6\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -5 -1 -2\nf -8 -6 -2 -4\n"
                    "f -7 -5 -1 -3\n");
}

// A car that only rolls or hovers is off by rounding alone. One whose hull scrapes or lands has
// contacts that start afresh, and is held to what a player is promised.
static void check_close(PredictionErrors errors, double min_travelled) {
  cr_assert_gt(errors.travelled, min_travelled);
  cr_assert_lt(errors.corner.median, 0.001);
  cr_assert_lt(errors.corner.max, errors.touches == 0 ? 0.01 : 0.05);
  cr_assert_lt(errors.correction.max, errors.touches == 0 ? 0.01 : 0.05);
  cr_assert_lt(errors.compression, errors.touches == 0 ? 0.01 : 0.05);
}

static void check_world(const char *world, const Bytes *level) {
  PredictionSession *session = prediction_session_create(sim, world, level);
  // The server chooses a hover car's level of detail in its first tick.
  prediction_session_drive(session, 2, NULL);
  check_close(
      prediction_session_drive(session, getenv("JOUNCE_TEST_FULL") != NULL ? 600 : 200, NULL), 8);
  prediction_session_destroy(session);
}

Test(prediction, cars_are_predicted_on_terrain_levels_and_fields) {
  check_world(HILLS ON_HILLS("car"), NULL);
  check_world(HILLS ON_HILLS("hover"), NULL);
  check_world(
      HILLS
      "detail_distance: 10, fields: [{terrain: {}, strength: 2, gravity: 0.5}]," ON_HILLS("hover"),
      NULL);
  Bytes level = wavy_level();
  check_world(LEVEL ON_LEVEL("car"), &level);
  check_world(LEVEL ON_LEVEL("hover"), &level);
  bytes_free(&level);
  check_world("fields: [{tube: {radius: 9, " LOOP
              "}}], vehicles: [{model: hover, position: [0, -7, 0]}]",
              NULL);
  check_world("fields: [{ribbon: {width: 60, " LOOP "}, solid: true, friction: 0.8}],"
              "vehicles: [{model: car, position: [0, 1.2, 0]}]",
              NULL);
  check_world("start_tick: 1000000000000, fields: [{floor: {}, velocity: [3, 0.5, 0], "
              "angular_velocity: [0.02, 0.2, 0]},"
              "{cylinder: {radius: 2, height: 9}, position: [15, 0, 15], gravity: 0, repeat: "
              "{spacing: [30, 0, 30]}}],"
              "vehicles: [{model: hover, position: [0, 1.5, 0]}]",
              NULL);
  check_world("fields: [{floor: {}, velocity: [3, 0.5, 0], solid: true}], vehicles: [{model: car, "
              "position: [0, 1, 0]}]",
              NULL);
}

Test(prediction, wheels_are_predicted_over_kerbs_and_on_a_turning_deck) {
  Bytes level = {0};
  add_box(&level, v3(0, -1, 0), v3(50, 1, 50));
  for (int i = -12; i <= 12; i++) {
    add_box(&level, v3(0, 0, 3.0f * (float)i), v3(50, 0.06f, 0.4f));
  }
  check_world("props: [{shape: {mesh: level}, static: true, orientation: [0, 0.3, 0, 1]}],"
              "vehicles: [{model: car, position: [0, 0.9, 0]}]",
              &level);
  bytes_free(&level);
  check_world("fields: [{floor: {}, solid: true}, {box: [100, 0.12, 0.8], solid: true, "
              "orientation: [0, 0.3, 0, 1], repeat: {spacing: [0, 0, 3]}}],"
              "vehicles: [{model: car, position: [0, 0.9, 0]}]",
              NULL);
  check_world(
      "terrain: {generate: {size: 513, seed: 7, wavelength: 4}, cell_size: 0.2, height_scale: 0.2},"
      "vehicles: [{model: car, position: [51, 0, 51], on_ground: true}]",
      NULL);
  check_world(
      "fields: [{floor: {}, position: [20, 0, 0], angular_velocity: [0, 0.2, 0], solid: true}],"
      "vehicles: [{model: car, position: [0, 0.9, 0]}]",
      NULL);
}

// At 15 m/s, a prediction with no such contacts would run 2 m into what it hits.
Test(prediction, a_hull_is_predicted_to_stop_at_walls_posts_and_rails) {
  const Vec3 obstacles[][2] = {{{{0, 2, 12}}, {{30, 2, 0.5f}}},
                               {{{0, 2, 12}}, {{0.3f, 2, 0.3f}}},
                               {{{0, 1.1f, 12}}, {{30, 0.35f, 0.1f}}}};
  const Pb(Controls) ahead = controls_write((Controls){.throttle = 1});
  for (size_t i = 0; i < 4 * COUNT_OF(obstacles); i++) {
    Bytes level = {0};
    add_box(&level, v3(0, -1, 0), v3(50, 1, 50));
    add_box(&level, obstacles[i / 4][0], obstacles[i / 4][1]);
    Bytes world = {0};
    bytes_print(&world,
                "props: [{shape: {mesh: level}, static: true, orientation: [0, %g, 0, 1]}],"
                "vehicles: [{model: %s, position: [0, %g, 0], velocity: [0, 0, 15]}]%c",
                i % 4 < 2 ? 0 : (i / 4 == 1 ? 0.02 : 0.3), i % 2 ? "hover" : "car",
                i % 2 ? 1.5 : 0.82, 0);
    PredictionSession *session = prediction_session_create(sim, (char *)world.data, &level);
    PredictionErrors errors = prediction_session_drive(session, 70, &ahead);
    cr_expect_gt(errors.touches, 0, "case %zu", i);
    cr_expect_lt(errors.corner.max, 0.2, "case %zu", i);
    prediction_session_destroy(session);
    bytes_free(&world);
    bytes_free(&level);
  }
}

Test(prediction, a_vehicle_with_locked_axes_is_predicted_in_its_plane) {
  Bytes level = {0};
  add_box(&level, v3(0, -1, 0), v3(50, 1, 50));
  PredictionSession *session =
      prediction_session_create(sim,
                                "props: [{shape: {mesh: level}, static: true}], vehicles: [{model: "
                                "car, position: [0, 0.82, 0],"
                                "velocity: [0, 0, 15], locks: {linear: x, angular: yz}}]",
                                &level);
  const Pb(Controls) turning = controls_write((Controls){.throttle = 1, .steer = 1});
  cr_expect_lt(prediction_session_drive(session, 60, &turning).corner.max, 0.02);
  prediction_session_destroy(session);
  bytes_free(&level);
}

// A hull that caught on a seam would lose 20 m/s, and fall metres behind.
Test(prediction, a_fast_car_is_predicted_over_the_seams_of_fields) {
  Bytes world = {0};
  bytes_print(&world, "fields: [");
  for (int i = 0; i < 12; i++) {
    bytes_print(&world, "{box: [8, 1, 10], position: [0, -0.5, %d], solid: true},", 10 * i);
  }
  bytes_print(&world, "], vehicles: [{model: car, position: [0, 0.82, 0], velocity: [0, 0, 50]}]%c",
              0);
  PredictionSession *session = prediction_session_create(sim, (char *)world.data, NULL);
  const Pb(Controls) coast = controls_write((Controls){0});
  PredictionErrors errors = prediction_session_drive(session, 70, &coast);
  cr_expect_eq(errors.touches, 0);
  cr_expect_lt(errors.corner.max, 0.001);
  prediction_session_destroy(session);
  bytes_free(&world);
}

Test(prediction, the_prediction_follows_what_game_logic_changes) {
  Bytes level = {0};
  add_box(&level, v3(0, -1, 0), v3(200, 1, 200));
  PredictionSession *session = prediction_session_create(
      sim,
      HILLS ON_HILLS("car") ", props: [{shape: {mesh: level}, static: true, position: [0, 60, 0]}],"
                            "vehicle_models: [{name: truck, wheeled: {mass: 5000, suspension: "
                            "{stiffness: 90000}, wheels: ["
                            "{position: [1, -0.5, 2], steer: 1}, {position: [-1, -0.5, 2], steer: "
                            "1}, {position: [1, -0.5, 0]},"
                            "{position: [-1, -0.5, 0]}, {position: [1, -0.5, -2], grip: 2}, "
                            "{position: [-1, -0.5, -2], grip: 2}]}}]",
      &level);
  bytes_free(&level);
  const unsigned long car = session->body;
  const unsigned long floor = world_body_id(session->world, 1 - id_index(car));
  check_close(prediction_session_drive(session, 60, NULL), 1);

  // The crater lies in four tiles.
  prediction_session_request(
      session, "edit_terrain: {world: 1, crater: {x: 8000, z: -8000, radius: 40, depth: 1}}");
  prediction_session_snapshot(session);
  cr_assert_eq(session->needs[NEED_TILES], 1);
  check_close(prediction_session_drive(session, 60, NULL), 1);

  prediction_session_request(session,
                             "teleport: {world: 1, body: %lu, position: [8000, 60, -8000]}", floor);
  prediction_session_request(
      session,
      "teleport: {world: 1, body: %lu, position: [8000, 61, -8000], orientation: [0, 0, 0, 1]}",
      car);
  cr_assert_not(prediction_session_snapshot(session).is_measured);
  check_close(prediction_session_drive(session, 60, NULL), 1);
  cr_assert_gt(prediction_session_server_motion(session).position.y, 60);

  prediction_session_request(session, "retune: {world: 1, body: %lu, model: truck}", car);
  prediction_session_snapshot(session);
  check_close(prediction_session_drive(session, 60, NULL), 1);

  prediction_session_request(session, "configure_body: {world: 1, body: %lu, frozen: true}", car);
  prediction_session_snapshot(session);
  check_close(prediction_session_drive(session, 20, NULL), -1);

  // It falls through a level that it does not meet.
  prediction_session_request(
      session, "configure_body: {world: 1, body: %lu, frozen: false, collision: {meets: 2}}", car);
  prediction_session_snapshot(session);
  check_close(prediction_session_drive(session, 40, NULL), 1);
  prediction_session_request(session,
                             "teleport: {world: 1, body: %lu, position: [8000, 61.5, -8000]}", car);
  prediction_session_request(
      session, "configure_body: {world: 1, body: %lu, collision: {layers: 2}}", floor);
  prediction_session_snapshot(session);
  check_close(prediction_session_drive(session, 40, NULL), 0.1);
  cr_assert_gt(prediction_session_server_motion(session).position.y, 60);
  prediction_session_request(session, "remove_body: {world: 1, body: %lu}", floor);
  prediction_session_snapshot(session);
  check_close(prediction_session_drive(session, 40, NULL), 1);
  cr_assert_lt(prediction_session_server_motion(session).position.y, 60);

  cr_assert_eq(session->needs[NEED_ASSET], 2, "neither asset is fetched twice");
  cr_assert_eq(session->needs[NEED_LOOK], 2);
  prediction_session_destroy(session);
}
