// What sleeps, and what wakes it.
#include "tests/support/scene.h"

enum { STACK_HEIGHT = 5 };

static const SceneBody *spawn_stack(SceneWorld *world, double x) {
  SceneBody *boxes = SCENE_NEW(SceneBody, STACK_HEIGHT);
  for (int i = 0; i < STACK_HEIGHT; i++) {
    boxes[i] = scene_prop(world, scene_cube(1), vec(x, 0.5 + i, 8));
  }
  return boxes;
}

SCENE_TEST_AT_ORIGIN(props, an_island_sleeps_as_one_and_a_hit_wakes_all_of_it_at_once) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(32, 16, 1), .sleeps = true);
  const SceneBody *struck = spawn_stack(world, 8);
  const SceneBody *apart = spawn_stack(world, 20);
  scene_step(120);
  const SceneState *resting = scene_states(apart, STACK_HEIGHT);
  for (int i = 0; i < STACK_HEIGHT; i++) {
    ASSERT(scene_state(struck[i]).asleep && resting[i].asleep);
    ASSERT(resting[i].speed == 0);
  }
  uint64_t before = scene_world_hash(world);
  scene_step(10);
  ASSERT(scene_world_hash(world) == before);

  scene_prop(world, scene_sphere(0.4), vec(8, 0.5, 6.8), .velocity = {0, 0, 30}, .mass = 1000);
  scene_step(1);
  for (int i = 0; i < STACK_HEIGHT; i++) {
    ASSERT(!scene_state(struck[i]).asleep);
  }
  ASSERT_GT(scene_state(struck[0]).velocity.z, 5);
  scene_step(30);
  for (int i = 0; i < STACK_HEIGHT; i++) {
    SceneState state = scene_state(apart[i]);
    ASSERT(state.asleep && state.speed == 0);
    ASSERT_VEC_NEAR(state.position, resting[i].position, 0);
    ASSERT_ROTATION_NEAR(state.orientation, resting[i].orientation, 0);
    ASSERT_VEC_NEAR(state.angular_velocity, resting[i].angular_velocity, 0);
  }
}

SCENE_TEST_AT_ORIGIN(props, sleepers_wake_when_their_support_goes) {
  SceneBody supports[2];
  SceneBody tops[2];
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = scene_world(.terrain = scene_terrain(16, 16, 1), .sleeps = true);
    supports[i] = scene_prop(world, scene_cube(1), vec(8, 0.5, 8), .is_static = i == 0);
    tops[i] = scene_prop(world, scene_cube(0.8), vec(8, 1.4, 8));
  }
  scene_step(90);
  for (int i = 0; i < 2; i++) {
    ASSERT(scene_state(tops[i]).asleep);
    scene_remove(supports[i]);
  }
  scene_step(120);
  for (int i = 0; i < 2; i++) {
    ASSERT_NEAR(scene_state(tops[i]).position.y, 0.4, 0.002);
    ASSERT(scene_state(tops[i]).asleep);
  }
}

SCENE_TEST_AT_ORIGIN(props, what_drifts_or_is_thrown_does_not_sleep) {
  SceneWorld *space = scene_world(.weightless = true, .sleeps = true);
  SceneWorld *air = scene_world(.sleeps = true);
  SceneBody drifter = scene_prop(space, scene_cube(1), VEC_ZERO, .velocity = {0.001, 0, 0});
  SceneBody thrown = scene_prop(air, scene_cube(1), VEC_ZERO, .velocity = {0, GRAVITY, 0});
  scene_step(120);
  ASSERT_RELATIVE(scene_state(thrown).velocity.y, -GRAVITY, 0.001);
  scene_step_world(space, 480);
  ASSERT_RELATIVE(scene_state(drifter).position.x, 0.01, 0.01);
}

SCENE_TEST_AT_ORIGIN(props, a_parked_car_sleeps_until_it_is_driven_and_then_wakes_what_it_hits) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(64, 64, 1), .sleeps = true);
  SceneBody car = scene_car(world, vec(32, 0, 10), .on_ground = true);
  SceneBody crate = scene_prop(world, scene_cube(1), vec(32, 0.5, 16), .mass = 30);
  scene_step(120);
  ASSERT(scene_state(car).asleep && scene_state(crate).asleep);
  scene_control(car, .steer = 0.5);
  scene_step(90);
  ASSERT_NEAR(scene_state(car).vehicle->steer_angle, 0.3, 0.01);
  scene_control(car, .throttle = 1);
  scene_step(120);
  ASSERT_GT(scene_state(crate).position.z, 18);
  ASSERT_GT(scene_uprightness(scene_state(car)), 0.95);
}
