// How the built-in car speeds up, steers, brakes and jumps.
#include "tests/physics/vehicles/vehicles.h"

static double slip_degrees(SceneState state) {
  Vec local = vec_unrotate(state.orientation, state.velocity);
  return fabs(to_degrees(atan2(local.x, local.z)));
}

static SceneWorld *open_ground(float friction) {
  SceneTerrain *terrain = scene_terrain(1024, 1024, 8);
  terrain->friction = friction;
  return scene_world(.terrain = terrain);
}

SCENE_TEST(vehicles, a_car_reaches_100_kmh_in_4_to_8_seconds_in_a_straight_line) {
  SceneBody car = stand_car(flat_world(64, 256, 1), 32, 8);
  scene_control(car, .throttle = 1);
  scene_step(4 * 60);
  ASSERT_LT(scene_state(car).speed, 100 / 3.6);
  scene_step(4 * 60);
  ASSERT_GT(scene_state(car).velocity.z, 100 / 3.6);
  ASSERT_NEAR(scene_state(car).position.x, 32, 0.01);
}

SCENE_TEST(vehicles, a_car_corners_at_friction_times_g_without_tipping_or_spinning) {
  const float frictions[] = {1, 1, 0.5f, 0.5f};
  const double steers[] = {1, -1, 1, -1};
  SceneBody cars[LENGTH(steers)];
  double headings[LENGTH(steers)] = {0};
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] = stand_car(open_ground(frictions[i]), 512, 512, .velocity = {0, 0, 22});
    scene_control(cars[i], .throttle = 0.4, .steer = steers[i]);
  }
  for (int tick = 6; tick <= 300; tick += 6) {
    scene_step(6);
    for (int i = 0; i < LENGTH(cars); i++) {
      SceneState state = scene_state(cars[i]);
      ASSERT_GT(scene_uprightness(state), cos(to_radians(8)));
      ASSERT_LT(slip_degrees(state), 12);
      if (tick == 66) {
        ASSERT_LT((state.position.x - 512) * steers[i], -1); // positive steer is towards -X
      }
      double heading = atan2(state.velocity.x, state.velocity.z);
      if (tick > 186) {
        double turn_rate = fabs(remainder(heading - headings[i], 2 * M_PI)) / (6 * TICK);
        ASSERT_RELATIVE(turn_rate * state.speed, frictions[i] * GRAVITY, 0.15);
      }
      headings[i] = heading;
    }
  }
}

SCENE_TEST_AT_ORIGIN(vehicles, a_swerve_neither_spins_nor_tips_a_car) {
  const double speeds[] = {15, 35, 60};
  const double steers[] = {1, -1, 0};
  const SceneControls pedals[] = {{.throttle = 1}, {.throttle = 0}, {.brake = 1}};
  SceneWorld *world = open_ground(1);
  SceneBody cars[3 * 3];
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] = stand_car(world, 512, 200, .velocity = {0, 0, speeds[i / 3]}, APART);
  }
  for (int second = 0; second < LENGTH(steers); second++) {
    for (int i = 0; i < LENGTH(cars); i++) {
      SceneControls controls = pedals[i % 3];
      controls.steer = steers[second];
      scene_set_controls(cars[i], controls);
    }
    for (int tick = 0; tick < 60; tick += 5) {
      scene_step(5);
      const SceneState *states = scene_states(cars, LENGTH(cars));
      for (int i = 0; i < LENGTH(cars); i++) {
        ASSERT_GT(scene_uprightness(states[i]), cos(to_radians(10)));
        if (states[i].speed > 8) {
          ASSERT_LT(slip_degrees(states[i]), 25);
        }
      }
    }
  }
}

SCENE_TEST(vehicles, slow_turns_follow_the_steering_geometry) {
  SceneWorld *world = flat_world(64, 64, 1);
  scene_define_vehicle(world, "rigid", "steering: {angle: 0.4, fast_angle: 0.4}");
  SceneBody car =
      scene_vehicle(world, "rigid", vec(32, 0, 32), .on_ground = true, .velocity = {0, 0, 2});
  scene_control(car, .steer = 1);
  scene_step(60);
  SceneState state = scene_state(car);
  double forward = vec_unrotate(state.orientation, state.velocity).z;
  double wheelbase = 2.7;
  ASSERT_RELATIVE(-state.angular_velocity.y, forward * tan(0.4) / wheelbase, 0.03);
}

SCENE_TEST(vehicles, the_handbrake_starts_a_drift_that_countersteer_catches) {
  SceneWorld *world = open_ground(1);
  SceneBody gripping = stand_car(world, 300, 300, .velocity = {0, 0, 22});
  SceneBody drifting = stand_car(world, 700, 300, .velocity = {0, 0, 22});
  scene_control(gripping, .steer = 1);
  scene_control(drifting, .steer = 1, .handbrake = 1);
  scene_step(36);
  ASSERT_LT(slip_degrees(scene_state(gripping)), 6);
  SceneState state = scene_state(drifting);
  ASSERT_GT(slip_degrees(state), 15);
  ASSERT(state.vehicle->n_wheels == 4);
  for (int wheel = 0; wheel < 4; wheel++) {
    bool is_rear = wheel >= 2;
    ASSERT((state.vehicle->wheels[wheel]->spin == 0) == is_rear);
  }
  scene_control(drifting, .steer = -1, .throttle = 0.5);
  double least_slip = INFINITY;
  for (int tick = 0; tick < 90; tick += 3) {
    scene_step(3);
    state = scene_state(drifting);
    ASSERT_LT(slip_degrees(state), 70);
    ASSERT_GT(scene_uprightness(state), 0.95);
    least_slip = fmin(least_slip, slip_degrees(state));
  }
  ASSERT_LT(least_slip, 5);
}

SCENE_TEST(vehicles, braking_takes_the_distance_that_friction_allows) {
  SceneBody car = stand_car(flat_world(64, 128, 1), 32, 8, .velocity = {0, 0, 25});
  scene_control(car, .brake = 1);
  scene_step(300);
  ASSERT_RELATIVE(scene_state(car).position.z - 8, squared(25) / (2 * GRAVITY), 0.05);
  ASSERT_LT(scene_state(car).speed, 1e-3);
}

SCENE_TEST(vehicles, reverse_stops_at_its_limit) {
  SceneBody car = stand_car(flat_world(64, 256, 1), 32, 250);
  scene_control(car, .throttle = -1);
  scene_step(360);
  ASSERT_NEAR(scene_state(car).velocity.z, -14, 0.2);
}

SCENE_TEST(vehicles, top_speed_is_where_power_meets_drag) {
  SceneWorld *world = flat_world(64, 512, 4);
  scene_define_vehicle(world, "van",
                       "drag: 8, engine: {power: 64000}, tyre: {rolling_resistance: 0}");
  SceneBody van = scene_vehicle(world, "van", vec(32, 0, 8), .on_ground = true);
  scene_control(van, .throttle = 1);
  scene_step(900);
  ASSERT_RELATIVE(scene_state(van).speed, cbrt(64000.0 / 8), 0.005);
}

SCENE_TEST(vehicles, crossing_flat_cells_at_speed_is_smooth) {
  const double cell_sizes[] = {0.3, 1, 4};
  const Rotation heading = rotation_about(VEC_Y, 31);
  SceneBody cars[LENGTH(cell_sizes)];
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] = stand_car(flat_world(120, 150, cell_sizes[i]), 10, 10, .orientation = heading,
                        .velocity = vec_rotate(heading, vec(0, 0, 60)));
    scene_control(cars[i], .throttle = 0.6);
  }
  for (int tick = 0; tick < 120; tick++) {
    scene_step(1);
    for (int i = 0; i < LENGTH(cars); i++) {
      ASSERT_LT(fabs(scene_state(cars[i]).velocity.y), 0.05);
    }
  }
  for (int i = 0; i < LENGTH(cars); i++) {
    ASSERT_GT(scene_state(cars[i]).speed, 59);
  }
}

SCENE_TEST(vehicles, a_car_lands_a_jump_from_a_ramp_and_drives_on) {
  SceneTerrain *terrain = scene_terrain(64, 200, 1);
  SCENE_SET_HEIGHTS(terrain, z <= 52 ? fmax(z - 40, 0) / 5 : 0);
  SceneBody car = stand_car(scene_world(.terrain = terrain), 32, 10, .velocity = {0, 0, 25});
  scene_control(car, .throttle = 0.3);
  int airborne_ticks = 0;
  for (int tick = 0; tick < 300; tick += 3) {
    scene_step(3);
    SceneState state = scene_state(car);
    airborne_ticks += total_wheel_load(state) == 0 ? 3 : 0;
    ASSERT_GT(scene_uprightness(state), 0.6);
  }
  ASSERT_GT(airborne_ticks, 60);
  ASSERT_NEAR(scene_state(car).position.y, CAR_RIDE_HEIGHT, 0.01);
  ASSERT_GT(scene_state(car).velocity.z, 20);
}

static double highest_during(SceneBody car, int ticks) {
  double highest = -INFINITY;
  for (int tick = 0; tick < ticks; tick++) {
    scene_step(1);
    highest = fmax(highest, scene_state(car).position.y);
  }
  return highest;
}

SCENE_TEST(vehicles, a_jump_rises_as_its_speed_allows_and_only_from_the_ground) {
  SceneBody car = stand_car(flat_world(64, 64, 1), 32, 32);
  scene_step(30);
  scene_control(car, .jump = true);
  scene_control(car, .steer = 0.1); // a newer input does not swallow the press
  double highest = highest_during(car, 36);
  scene_control(car, .jump = true); // in the air
  highest = fmax(highest, highest_during(car, 40));
  ASSERT_RELATIVE(highest - CAR_RIDE_HEIGHT, squared(5) / (2 * GRAVITY), 0.05);
  ASSERT_LT(highest_during(car, 140), CAR_HANGING_HEIGHT + 0.1); // it does not hop again
}

SCENE_TEST(vehicles, an_overturned_car_rights_itself) {
  const double rolls[] = {90, 180, -90};
  SceneWorld *world = flat_world(64, 64, 1);
  SceneBody cars[LENGTH(rolls)];
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] =
        scene_car(world, vec(32, 1, 32), .orientation = rotation_about(VEC_Z, rolls[i]), APART);
  }
  scene_step(90);
  for (int i = 0; i < LENGTH(cars); i++) {
    ASSERT_LT(scene_uprightness(scene_state(cars[i])), 0.1);
  }
  scene_step(300);
  for (int i = 0; i < LENGTH(cars); i++) {
    ASSERT_GT(scene_uprightness(scene_state(cars[i])), 0.999);
  }
}

SCENE_TEST(vehicles, without_automatic_righting_a_car_waits_for_the_button) {
  SceneWorld *world = flat_world(64, 64, 1);
  scene_define_vehicle(world, "turtle", "self_righting: {automatic: false}");
  SceneBody car = scene_vehicle(world, "turtle", vec(32, 0.6, 32), .orientation = ON_ITS_ROOF);
  scene_step(300);
  ASSERT_LT(scene_uprightness(scene_state(car)), -0.999);
  scene_control(car, .self_right = true);
  scene_step(240);
  ASSERT_GT(scene_uprightness(scene_state(car)), 0.999);
}
