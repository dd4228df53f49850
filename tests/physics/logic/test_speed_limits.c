// No tick and no command leaves a body faster than the stated limits.
#include <inttypes.h>

#include "tests/physics/support/cases.h"

enum { SPEED_LIMIT = 500, SPIN_LIMIT = 100 };

static void assert_within_limits(const SceneBody *bodies, int count) {
  const SceneState *states = scene_states(bodies, count);
  for (int i = 0; i < count; i++) {
    ASSERT(states[i].speed <= SPEED_LIMIT);
    ASSERT(vec_length(states[i].angular_velocity) <= SPIN_LIMIT);
  }
}

static void assert_stay_within_limits(const SceneBody *bodies, int count, int ticks) {
  for (int tick = 0; tick < ticks; tick++) {
    scene_step(1);
    assert_within_limits(bodies, count);
  }
}

SCENE_TEST_AT_ORIGIN(logic, light_jointed_bodies_under_huge_forces_keep_to_the_speed_limits) {
  SceneWorld *world = scene_world(.weightless = true);
  const char *joints[] = {"hinge: {axis: [0, 0, 1]}", "ball: {}", "fixed: {}"};
  SceneBody bodies[3];
  for (int i = 0; i < 3; i++) {
    bodies[i] = scene_prop(world, scene_box(0.1, 0.02, 0.02), vec(0, 0, 9 * i), .mass = 0.01);
    scene_joint(bodies[i], THE_WORLD, "%s, anchor: [0.05, 0, %d]", joints[i], 9 * i);
    scene_request(world, "set_force", "body: %" PRIu64 ", force: [0, 1e6, 0], ticks: 0",
                  bodies[i].id);
  }
  assert_stay_within_limits(bodies, 3, 10);
}

SCENE_TEST_AT_ORIGIN(logic, a_ball_leaves_a_fast_bat_at_the_speed_limit) {
  SceneWorld *world = scene_world(.weightless = true);
  scene_prop(world, scene_cube(2), VEC_ZERO, .is_kinematic = true, .velocity = {400, 0, 0},
             .restitution = 1);
  SceneBody ball = scene_prop(world, scene_sphere(0.5), vec(10, 0, 0));
  assert_stay_within_limits(&ball, 1, 4);
  ASSERT_VEC_NEAR(scene_state(ball).velocity, vec(SPEED_LIMIT, 0, 0), 0.01);
}

SCENE_TEST_AT_ORIGIN(logic, tumbling_bodies_keep_to_the_speed_limits_in_flight_and_in_a_crash) {
  const double heights[] = {6, 500};
  SceneBody bodies[2 * 24];
  for (int w = 0; w < 2; w++) {
    SceneWorld *world = scene_world(.terrain = scene_terrain(512, 512, 8));
    scene_define_vehicle(world, "bouncy", "hull: {restitution: 1}, drag: 0");
    SceneRandom random = {1};
    for (int i = 0; i < 24; i++) {
      SceneBodyDef def = {
          .position = {140 + 10 * i, heights[w], 256}, .velocity = {0, -480, 0}, .restitution = 1};
      def.orientation = draw_rotation(&random);
      def.angular_velocity = vec_scale(draw_direction(&random), 99.9);
      bodies[24 * w + i] = i % 3 == 0 ? scene_spawn_prop(world, scene_box(0.3, 1, 3), def)
                                      : scene_spawn_vehicle(world, i % 2 ? "hover" : "bouncy", def);
    }
  }
  assert_stay_within_limits(bodies, LENGTH(bodies), 6);
}

SCENE_TEST_AT_ORIGIN(logic, a_retune_that_moves_the_centre_of_mass_keeps_to_the_speed_limits) {
  SceneWorld *world = scene_world(.weightless = true);
  scene_define_vehicle(world, "nose-heavy", "center_of_mass: [0, -0.35, 0.5]");
  SceneBody car = scene_car(world, VEC_ZERO, .velocity = {SPEED_LIMIT, 0, 0},
                            .angular_velocity = {0, SPIN_LIMIT, 0});
  scene_request(world, "retune", "body: %" PRIu64 ", model: nose-heavy", car.id);
  assert_within_limits(&car, 1);
}
