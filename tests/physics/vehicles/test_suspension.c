// How the built-in car, and cars that data defines, stand on their springs.
#include "tests/physics/vehicles/vehicles.h"

SCENE_TEST(vehicles, springs_at_rest_are_compressed_by_a_quarter_of_the_weight) {
  SceneBody car = scene_car(flat_world(64, 64, 1), vec(32, 1.2, 32));
  scene_step(240);
  SceneState state = scene_state(car);
  ASSERT(state.vehicle->n_wheels == 4);
  for (int i = 0; i < 4; i++) {
    ASSERT_RELATIVE(state.vehicle->wheels[i]->compression, CAR_SAG, 0.02);
    ASSERT_RELATIVE(state.vehicle->wheels[i]->load, CAR_MASS * GRAVITY / 4, 0.02);
  }
  ASSERT_RELATIVE(CAR_HANGING_HEIGHT - state.position.y, CAR_SAG, 0.02);
  ASSERT_LT(state.speed, 1e-4);
}

SCENE_TEST_AT_ORIGIN(vehicles, any_number_of_wheels_carries_the_weight_and_drives) {
  enum { FEWEST = 2, MOST = 8 };
  SceneWorld *world = flat_world(64, 128, 1);
  SceneBody cars[MOST + 1];
  for (int count = FEWEST; count <= MOST; count++) {
    const char *wheels = "";
    for (int i = 0; i < count; i++) {
      double angle = (i + 0.5) * 2 * M_PI / count;
      wheels = scene_format("%s{position: %s},", wheels,
                            scene_yaml_vec(vec(sin(angle), -0.6, cos(angle))));
    }
    // With the centre of mass below the ground, even two wheels balance.
    const char *name = scene_format("%d wheels", count);
    scene_define_vehicle(world, name, "mass: 600, wheels: [%s], %s", wheels,
                         count == 2 ? "center_of_mass: [0, -1.6, 0]" : "");
    cars[count] = scene_vehicle(world, name, vec(32, 0, 10), .on_ground = true, APART);
  }
  scene_step(120);
  for (int count = FEWEST; count <= MOST; count++) {
    const Pb(VehicleState) *vehicle = scene_state(cars[count]).vehicle;
    ASSERT(vehicle->n_wheels == (size_t)count);
    for (int i = 0; i < count; i++) {
      ASSERT_RELATIVE(vehicle->wheels[i]->load, 600 * GRAVITY / count, 0.02);
    }
    scene_control(cars[count], .throttle = 0.1);
  }
  scene_step(120);
  for (int count = FEWEST; count <= MOST; count++) {
    ASSERT_RELATIVE(scene_state(cars[count]).velocity.z, (700.0 / 600 - 0.012 * GRAVITY) * 2, 0.1);
  }
}

SCENE_TEST_AT_ORIGIN(vehicles, wheels_far_below_the_hull_never_stay_underground) {
  SceneWorld *world = flat_world(64, 64, 1);
  scene_define_vehicle(world, "stilts",
                       "wheels: [{position: [-1.2, -1.2, -1.5]}, {position: [-1.2, -1.2, 1.5]},"
                       "{position: [1.2, -1.2, -1.5]}, {position: [1.2, -1.2, 1.5]}]");
  SceneBody spawned_low = scene_vehicle(world, "stilts", vec(32, 0.6, 32), APART);
  SceneBody slammed =
      scene_vehicle(world, "stilts", vec(32, 5, 32), .velocity = {0, -40, 0}, APART);
  scene_step(420);
  double ride_height = 1.2 + CAR_TRAVEL + CAR_WHEEL_RADIUS - CAR_SAG;
  ASSERT_NEAR(scene_state(spawned_low).position.y, ride_height, 0.002);
  ASSERT_NEAR(scene_state(slammed).position.y, ride_height, 0.002);
}

SCENE_TEST_AT_ORIGIN(vehicles, seeded_extreme_models_stay_stable_at_rest) {
  SceneWorld *world = flat_world(256, 64, 1);
  SceneRandom random = {5};
  SceneBody cars[24];
  double masses[LENGTH(cars)];
  for (int i = 0; i < LENGTH(cars); i++) {
    masses[i] = pow(10, draw_between(&random, 0, 5));
    double hertz = pow(10, draw_between(&random, 0.2, 1.05));
    double stiffness = masses[i] / 4 * squared(2 * M_PI * hertz);
    double damping = draw_between(&random, 0.2, 3) * sqrt(stiffness * masses[i]);
    Vec size = draw_in_box(&random, vec(1.5, 0.4, 2), vec(4, 1.2, 9));
    const char *name = scene_format("model %d", i);
    scene_define_vehicle(
        world, name,
        "mass: %.9g, hull: {size: %s}, suspension: {stiffness: %.9g, damping: %.9g}, "
        "tyre: {cornering_stiffness: %.9g}",
        masses[i], scene_yaml_vec(size), stiffness, damping,
        pow(10, draw_between(&random, 0, 2.5)));
    cars[i] = scene_vehicle(world, name, vec(10 * i + 10, 1.5, 32));
  }
  scene_step(300);
  for (int i = 0; i < LENGTH(cars); i++) {
    SceneState state = scene_state(cars[i]);
    ASSERT_LT(state.speed, 1e-3);
    ASSERT_RELATIVE(total_wheel_load(state), masses[i] * GRAVITY, 0.01);
  }
}
