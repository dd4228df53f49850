// Cars that ram props, and drive or park on them.
#include "tests/physics/vehicles/vehicles.h"

static SceneWorld *icy_world(double width, double length) {
  SceneTerrain *terrain = scene_terrain(width, length, 1);
  terrain->friction = 0;
  return scene_world(.terrain = terrain);
}

SCENE_TEST(vehicles, a_rammed_crate_shares_the_momentum_and_is_not_pushed_through_a_wall) {
  SceneWorld *world = icy_world(64, 64);
  SceneBody car = stand_car(world, 10, 10, .velocity = {0, 0, 20});
  SceneBody crate = scene_prop(world, scene_cube(1.4), vec(10, 0.7, 14), .mass = 400);
  SceneBody pinned[5];
  for (int i = 0; i < LENGTH(pinned); i++) {
    double x = 20 + 8 * i;
    stand_car(world, x, 10 - 0.13 * i, .velocity = {0, 0, 40});
    pinned[i] = scene_prop(world, scene_box(1, 1.4, 0.3), vec(x, 0.7, 14), .mass = 100);
    scene_prop(world, scene_box(6, 4, 0.1), vec(x, 2, 14.3), .is_static = true);
  }
  scene_step(20);
  double car_speed = scene_state(car).velocity.z;
  double crate_speed = scene_state(crate).velocity.z;
  ASSERT_RELATIVE(CAR_MASS * car_speed + 400 * crate_speed, CAR_MASS * 20, 0.01);
  ASSERT_GT(crate_speed, car_speed - 0.1);
  for (int i = 0; i < LENGTH(pinned); i++) {
    ASSERT_LT(scene_state(pinned[i]).position.z, 14.3);
  }
}

SCENE_TEST(vehicles, a_car_drives_on_a_static_body_as_on_terrain) {
  const SceneShape *floors[] = {NULL, scene_box(60, 6, 60), scene_voxelized_box(60, 6, 60, 64)};
  SceneBody cars[LENGTH(floors)];
  for (int i = 0; i < LENGTH(cars); i++) {
    SceneWorld *world = floors[i] == NULL ? flat_world(60, 60, 1) : scene_world();
    if (floors[i] != NULL) {
      scene_prop(world, floors[i], vec(30, -3, 30), .is_static = true, .friction = GIVEN(1));
    }
    cars[i] = scene_car(world, vec(40, CAR_RIDE_HEIGHT, 15));
    scene_control(cars[i], .throttle = 0.7, .steer = 0.3);
  }
  scene_step(180);
  SceneState on_terrain = scene_state(cars[0]);
  ASSERT_GT(on_terrain.speed, 8);
  for (int i = 1; i < LENGTH(cars); i++) {
    ASSERT_LT(vec_distance(scene_state(cars[i]).position, on_terrain.position), 0.05);
  }
}

SCENE_TEST(vehicles, a_car_drives_over_a_plank_and_up_a_static_ramp) {
  SceneWorld *world = flat_world(32, 96, 1);
  double angle = to_radians(12);
  scene_prop(world, scene_box(6, 0.2, 12), vec(16, 6 * sin(angle) - 0.1, 40 + 6 * cos(angle)),
             .orientation = rotation_about(VEC_X, -12), .is_static = true, .friction = GIVEN(1));
  SceneBody plank = scene_prop(world, scene_box(4, 0.1, 1), vec(16, 0.05, 20), .mass = 25);
  SceneBody car = stand_car(world, 16, 12, .velocity = {0, 0, 6});
  scene_control(car, .throttle = 0.3);
  double highest_before_ramp = 0;
  bool has_climbed = false;
  for (int tick = 0; tick < 270; tick += 3) {
    scene_step(3);
    SceneState state = scene_state(car);
    if (state.position.z < 30) {
      highest_before_ramp = fmax(highest_before_ramp, state.position.y);
    } else if (state.position.z > 45 && state.position.z < 49) {
      has_climbed = true;
      ASSERT_NEAR(vec_rotate(state.orientation, VEC_Z).y, sin(angle), 0.03);
    }
  }
  ASSERT_GT(highest_before_ramp, CAR_RIDE_HEIGHT + 0.02);
  ASSERT_LT(vec_distance(scene_state(plank).position, vec(16, 0.05, 20)), 0.3);
  ASSERT(has_climbed);
}

SCENE_TEST(vehicles, wheels_push_back_on_what_they_stand_on) {
  SceneWorld *world = icy_world(32, 64);
  SceneBody raft = scene_prop(world, scene_box(4, 0.3, 24), vec(16, 0.15, 32), .mass = 2400,
                              .friction = GIVEN(1));
  SceneBody car = scene_car(world, vec(16, 0.3 + CAR_RIDE_HEIGHT, 26));
  scene_control(car, .throttle = 0.5);
  scene_step(90);
  double forward = scene_state(car).velocity.z;
  ASSERT_GT(forward, 3);
  ASSERT_RELATIVE(2400 * scene_state(raft).velocity.z, -CAR_MASS * forward, 0.01);
}

SCENE_TEST_AT_ORIGIN(vehicles, a_cars_weight_tips_a_seesaw) {
  SceneWorld *world = flat_world(32, 32, 1);
  scene_prop(world, scene_capsule(0.25, 5), vec(16, 0.25, 16),
             .orientation = rotation_about(VEC_Z, 90), .is_static = true);
  SceneBody board = scene_prop(world, scene_box(3, 0.1, 12), vec(16, 0.55, 16), .mass = 300,
                               .friction = GIVEN(1));
  SceneBody car = scene_car(world, vec(16, 0.6 + CAR_RIDE_HEIGHT, 19));
  scene_control(car, .brake = 1);
  scene_step(240);
  ASSERT_NEAR(scene_point_of(scene_state(board), vec(0, -0.05, 6)).y, 0, 0.02);
  ASSERT_RELATIVE(total_wheel_load(scene_state(car)), CAR_MASS * GRAVITY, 0.02);
}

SCENE_TEST_AT_ORIGIN(vehicles, a_car_parked_on_light_planks_comes_to_rest) {
  const double masses[] = {5, 30};
  SceneBody cars[2];
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = flat_world(32, 32, 1);
    for (int side = -1; side <= 1; side += 2) {
      scene_prop(world, scene_box(2.4, 0.2, 0.8), vec(16, 0.1, 16 + 1.35 * side), .mass = masses[i],
                 .friction = GIVEN(1));
    }
    cars[i] = scene_car(world, vec(16, 0.25 + CAR_RIDE_HEIGHT, 16));
    scene_control(cars[i], .brake = 1);
  }
  scene_step(300);
  for (int tick = 0; tick < 60; tick += 5) {
    scene_step(5);
    for (int i = 0; i < 2; i++) {
      SceneState state = scene_state(cars[i]);
      ASSERT_LT(state.speed, 0.01);
      ASSERT_VEC_NEAR(state.position, vec(16, 0.2 + CAR_RIDE_HEIGHT, 16), 0.05);
    }
  }
}
