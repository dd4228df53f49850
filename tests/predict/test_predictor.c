// The predictor by itself: inputs, smoothing, and what it asks for.
#include <criterion/criterion.h>

#include "tests/bench/client/canned_world.h"

static CannedWorld canned;
static Predictor *predictor;
static Status status;

static void create(CannedKind kind) {
  canned_world_init(&canned, kind, 129, 0, 0);
  predictor = predictor_create(CANNED_RATE, CANNED_SUBSTEPS, &canned.world, &status);
  cr_assert_not_null(predictor, "%s", status.message);
}

static void destroy(void) {
  predictor_destroy(predictor);
  bytes_free(&canned.asset);
}

TestSuite(predictor, .fini = destroy);

static void serve_needs(void) {
  cr_assert(canned_world_serve_needs(&canned, predictor, &status), "%s: %s", status.field,
            status.message);
}

// A hover car with no drag in empty space, which only its controls move.
static void create_in_empty_space(void) {
  canned_world_init(&canned, CANNED_TRACK, 2, 0, 0);
  canned.scene.n_fields = 0;
  canned.gravity.y = 0;
  canned.hover.drag = 0;
  predictor = predictor_create(CANNED_RATE, CANNED_SUBSTEPS, &canned.world, &status);
  serve_needs();
}

static PredictedPose pose_after(double ticks) {
  PredictedPose pose;
  cr_assert(predictor_pose(predictor, CANNED_TICK + ticks, &pose));
  return pose;
}

static Correction snapshot_after(uint64_t ticks) {
  Correction correction;
  canned.snapshot.tick = CANNED_TICK + ticks;
  cr_assert(predictor_take_snapshot(predictor, &canned.snapshot, &correction, &status));
  return correction;
}

static Pb(Controls) throttle(float value) {
  Pb(Controls) controls = PB(CONTROLS__INIT);
  controls.throttle = value;
  return controls;
}

static void press_throttle(uint64_t ticks, float value) {
  Pb(Controls) controls = throttle(value);
  predictor_add_input(predictor, CANNED_TICK + ticks, &controls);
}

// m/s that the built-in hover car gains in a tick of full throttle.
static const double gain = 25.0 / CANNED_RATE;

Test(predictor, an_input_shows_at_once_in_the_tick_of_its_stamp) {
  create_in_empty_space();
  cr_assert_eq(pose_after(5.5).velocity[2], 0);
  press_throttle(6, 1);
  cr_assert_float_eq(pose_after(5.5).velocity[2], gain / 2, 1e-5);
  cr_assert_gt(pose_after(5.5).position[2], 0);
  cr_assert_eq(pose_after(5).position[2], 0);
}

Test(predictor, the_first_input_of_a_stamp_counts_and_holds_for_250_ms) {
  create_in_empty_space();
  press_throttle(1, 1);
  press_throttle(1, -1);
  cr_assert_float_eq(pose_after(10).velocity[2], 10 * gain, 1e-4);
  cr_assert_float_eq(pose_after(40).velocity[2], 15 * gain, 1e-4);
}

Test(predictor, stamps_that_go_back_replace_only_what_the_server_has_ignored) {
  create_in_empty_space();
  for (uint64_t tick = 1; tick <= 50; tick++) {
    press_throttle(tick, 1);
  }
  for (uint64_t tick = 2; tick <= 50; tick++) {
    press_throttle(tick, 0);
  }
  cr_assert_float_eq(pose_after(50).velocity[2], 15 * gain, 1e-4);
}

Test(predictor, a_preview_stands_for_the_ticks_after_the_last_stamp_until_it_is_replaced) {
  create_in_empty_space();
  press_throttle(1, 0);
  for (int quarter = 4; quarter > 0; quarter--) {
    Pb(Controls) controls = throttle((float)quarter / 4);
    predictor_preview_input(predictor, &controls);
    cr_assert_float_eq(pose_after(3).velocity[2], 2 * gain * quarter / 4, 1e-4);
  }
  press_throttle(4, 1);
  cr_assert_float_eq(pose_after(4).velocity[2], gain, 1e-4);
}

Test(predictor, a_press_acts_in_one_tick) {
  create(CANNED_TERRAIN);
  Pb(Jump) jump = PB(JUMP__INIT);
  jump.speed = 0.5f;
  jump.cooldown = 0;
  canned.wheeled.jump = &jump;
  serve_needs();
  Pb(Controls) controls = PB(CONTROLS__INIT);
  controls.jump = true;
  predictor_add_input(predictor, CANNED_TICK + 20, &controls);
  cr_assert_float_eq(pose_after(19).velocity[1], 0, 0.02);
  cr_assert_gt(pose_after(20).velocity[1], 0.35);
  cr_assert_lt(pose_after(21).velocity[1], pose_after(20).velocity[1]);
  // Each spring carries a quarter of the weight.
  PredictedPose rest = pose_after(19);
  cr_assert(rest.wheel_count == 4 && rest.wheels[3].touches);
  cr_assert_float_eq(rest.wheels[3].compression, 1200 * 9.81 / 4 / 36000, 0.002);
}

Test(predictor, a_correction_is_measured_and_fades_without_a_jump) {
  create_in_empty_space();
  press_throttle(8, 0);
  pose_after(7.25);
  canned.center[0] = OWN_FINE_STEPS / 2;
  // A quarter turn about Y.
  canned.orientation[1] = canned.orientation[3] = (int32_t)(OWN_ORIENTATION_STEPS * M_SQRT1_2);
  Correction correction = snapshot_after(2);
  cr_assert(correction.is_measured && correction.replayed_ticks == 6);
  cr_assert_float_eq(correction.distance, 0.5, 1e-6);
  cr_assert_float_eq(correction.angle, M_PI / 2, 1e-5);
  // Frames of uneven length.
  for (int frame = 0; frame < 8; frame++) {
    double ticks = 0.7 * frame * frame;
    double left = exp(-ticks / CANNED_RATE / 0.1);
    PredictedPose pose = pose_after(7.25 + ticks);
    cr_assert_float_eq(pose.unsmoothed_position[0], 0.5, 1e-6);
    cr_assert_float_eq(pose.position[0], 0.5 * (1 - left), 1e-6);
    cr_assert_float_eq(pose.orientation[1], sin(M_PI / 4 * (1 - left)), 1e-5);
  }
}

Test(predictor, corrections_add_up_while_they_fade) {
  create_in_empty_space();
  for (uint64_t tick = 1; tick < 20; tick++) {
    double before = pose_after((double)tick + 6.5).position[0];
    canned.center[0] += OWN_FINE_STEPS / 8;
    canned.velocities[0] = (int32_t)(tick % 3) * OWN_VELOCITY_STEPS;
    snapshot_after(tick);
    cr_assert_float_eq(pose_after((double)tick + 6.5).position[0], before, 1e-6);
  }
}

Test(predictor, a_teleport_a_leap_and_no_smoothing_are_taken_at_once) {
  create_in_empty_space();
  pose_after(8);
  canned.center[0] = OWN_FINE_STEPS;
  canned.own.teleports++;
  cr_assert_not(snapshot_after(1).is_measured);
  cr_assert_eq(pose_after(8).position[0], 1);
  canned.center[0] *= 7;
  cr_assert_eq(snapshot_after(2).distance, 6);
  cr_assert_eq(pose_after(8).position[0], 7);
  predictor_set_smoothing(predictor, 0);
  canned.center[0] += OWN_FINE_STEPS;
  snapshot_after(3);
  cr_assert_eq(pose_after(8).position[0], 8);
}

Test(predictor, it_steps_at_most_a_second_past_the_snapshot) {
  create_in_empty_space();
  press_throttle(1ULL << 60U, 1);
  cr_assert_eq(pose_after(1e15).tick, CANNED_TICK + CANNED_RATE);
  cr_assert_eq(pose_after(-1e15).tick, CANNED_TICK);
  cr_assert_leq(snapshot_after(1).replayed_ticks, CANNED_RATE);
  cr_assert_not(snapshot_after(1ULL << 50U).is_measured);
  cr_assert_not(snapshot_after(0).is_measured);
  PredictedPose pose;
  cr_assert_not(predictor_pose(predictor, NAN, &pose));
}

// How many needs of each kind the last drain_needs found.
static uint32_t needs[NEED_TILES + 1];
static PredictorNeed last_need;

static uint32_t drain_needs(void) {
  memset(needs, 0, sizeof needs);
  uint32_t count = 0;
  for (PredictorNeed need; predictor_next_need(predictor, &need); count++) {
    needs[need.kind]++;
    last_need = need;
  }
  return count;
}

Test(predictor, it_predicts_only_once_it_has_everything_and_asks_again_after_a_refusal) {
  create(CANNED_LEVEL);
  PredictedPose pose;
  snapshot_after(0);
  cr_assert(drain_needs() == 2 && needs[NEED_LOOK] == 1 && needs[NEED_SCENE] == 1);
  cr_assert(predictor_take_look(predictor, &canned.look, &status));
  cr_assert(predictor_take_scene(predictor, &canned.scene, &status));
  cr_assert_not(predictor_pose(predictor, CANNED_TICK, &pose));
  cr_assert(drain_needs() == 1 && strcmp(last_need.asset, canned.id) == 0);
  predictor_fail_need(predictor, &last_need);
  snapshot_after(CANNED_RATE - 1);
  cr_assert_eq(drain_needs(), 0);
  canned.snapshot.tick++;
  serve_needs();
  cr_assert(predictor_pose(predictor, CANNED_TICK, &pose));

  canned.snapshot.scene_version = 5;
  snapshot_after(CANNED_RATE + 1);
  cr_assert(drain_needs() == 1 && needs[NEED_SCENE] == 1);
  cr_assert(predictor_pose(predictor, CANNED_TICK, &pose));
  predictor_forget_vehicle(predictor);
  cr_assert_not(predictor_pose(predictor, CANNED_TICK, &pose));
}

Test(predictor, a_tile_that_was_on_its_way_during_a_reset_is_asked_for_again) {
  create(CANNED_TERRAIN);
  serve_needs();
  double rest = pose_after(60).unsmoothed_position[1];
  // The car stands in this tile alone.
  canned.center[0] = canned.center[2] = -30 * (int64_t)OWN_FINE_STEPS;
  snapshot_after(0);
  Pb(SceneTile) tile = PB(SCENE_TILE__INIT);
  Pb(SceneTile) *tiles = &tile;
  canned.scene.tiles = &tiles;
  canned.scene.n_tiles = 1;
  cr_assert(predictor_take_scene(predictor, &canned.scene, &status));
  cr_assert(drain_needs() == 1 && last_need.tile_count == 1);
  canned.scene.n_tiles = 0;
  cr_assert(predictor_take_scene(predictor, &canned.scene, &status));

  float raised[TILE_SIDE * TILE_SIDE];
  for (size_t i = 0; i < COUNT_OF(raised); i++) {
    raised[i] = 0.1f;
  }
  cr_assert(predictor_take_tile(predictor, 0, 0, (uint8_t *)raised, sizeof raised, &status));
  cr_assert_float_eq(pose_after(60).unsmoothed_position[1], rest + 0.1, 0.002);
  cr_assert(drain_needs() == 1 && needs[NEED_TILES] == 1);
  cr_assert(predictor_take_tile(predictor, 0, 0, NULL, 0, &status));
  cr_assert_float_eq(pose_after(60).unsmoothed_position[1], rest, 0.002);
}

Test(predictor, a_baked_track_is_kept_when_another_is_removed) {
  create(CANNED_TRACK);
  // The same asset, baked for another range and placed far away.
  Pb(Vec3) far = write_point((Point){0, 5000, 0});
  Pb(Field) definition = canned.definition;
  definition.range = 30;
  definition.position = &far;
  Pb(SceneField) other = canned.field;
  other.definition = &definition;
  Pb(SceneField) * both[] = {&other, &canned.field};
  canned.scene.fields = both;
  canned.scene.n_fields = 2;
  serve_needs();
  double height = pose_after(60).position[1];
  cr_assert_float_eq(height, 1.5, 0.1);
  canned.scene.fields = both + 1;
  canned.scene.n_fields = 1;
  cr_assert(predictor_take_scene(predictor, &canned.scene, &status));
  cr_assert_eq(drain_needs(), 0);
  cr_assert_eq(pose_after(60).unsmoothed_position[1], height);
}
