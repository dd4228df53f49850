// Cars in free flight, against the formulas.
#include "tests/physics/vehicles/vehicles.h"

SCENE_TEST(vehicles, free_fall_without_drag_follows_g) {
  SceneWorld *world = scene_world();
  scene_define_vehicle(world, "slick", "drag: 0");
  SceneBody car = scene_vehicle(world, "slick", vec(0, 100, 0));
  scene_step(120);
  SceneState state = scene_state(car);
  ASSERT_VEC_RELATIVE(state.velocity, vec(0, -2 * GRAVITY, 0), 0.001);
  // Semi-implicit Euler is ahead by half a substep.
  ASSERT_RELATIVE(100 - state.position.y, GRAVITY * 2 * (2 + 1.0 / 240) / 2, 1e-4);
}

SCENE_TEST(vehicles, drag_gives_the_terminal_speed_curve) {
  SceneWorld *world = scene_world();
  scene_define_vehicle(world, "brick", "drag: 30");
  SceneBody car = scene_vehicle(world, "brick", vec(0, 1000, 0));
  scene_step(180);
  double terminal = sqrt(CAR_MASS * GRAVITY / 30);
  ASSERT_RELATIVE(scene_state(car).speed, terminal * tanh(GRAVITY * 3 / terminal), 0.005);
}

SCENE_TEST(vehicles, a_millimetre_a_second_adds_up) {
  const Vec start = {0.3, 0.4, -0.45};
  const Vec velocity = {0.001, 0, -0.001};
  SceneBody car = scene_car(scene_world(.weightless = true), start, .velocity = velocity);
  int seconds = scene_is_full_run() ? 60 : 10;
  scene_step(60 * seconds);
  Vec moved = vec_sub(scene_state(car).position, start);
  ASSERT_RELATIVE(moved.x, velocity.x * seconds, 0.005);
  ASSERT_NEAR(moved.y, 0, 1e-6);
  ASSERT_RELATIVE(moved.z, velocity.z * seconds, 0.005);
}

static Vec angular_momentum_of_car(SceneState state) {
  Vec inertia =
      vec_scale(vec(squared(1) + squared(4), squared(1.8) + squared(4), squared(1.8) + squared(1)),
                CAR_MASS / 12);
  return vec_rotate(state.orientation,
                    vec_mul(inertia, vec_unrotate(state.orientation, state.angular_velocity)));
}

SCENE_TEST(vehicles, a_tumbling_car_keeps_its_momentum_and_turns_about_its_centre_of_mass) {
  SceneBody car =
      scene_car(scene_world(.weightless = true), VEC_ZERO,
                .orientation = rotation_about(vec(1, 2, 3), 40), .angular_velocity = {4, 1, -3});
  SceneState first = scene_state(car);
  Vec start = angular_momentum_of_car(first);
  Vec spins[10];
  double wobble = 0;
  for (int second = 0; second < LENGTH(spins); second++) {
    scene_step(60);
    SceneState state = scene_state(car);
    Vec momentum = angular_momentum_of_car(state);
    ASSERT_LT(vec_distance(momentum, start), 0.002 * vec_length(start));
    ASSERT_RELATIVE(vec_dot(momentum, state.angular_velocity),
                    vec_dot(start, first.angular_velocity), 0.01);
    ASSERT_VEC_NEAR(scene_point_of(state, CAR_CENTER_OF_MASS),
                    scene_point_of(first, CAR_CENTER_OF_MASS), 1e-5);
    spins[second] = state.angular_velocity;
    for (int earlier = 0; earlier < second; earlier++) {
      wobble = fmax(wobble, vec_largest(vec_abs(vec_sub(spins[second], spins[earlier]))));
    }
  }
  ASSERT_GT(wobble, 1);
}

SCENE_TEST(vehicles, a_spin_about_one_axis_turns_by_rate_times_time) {
  SceneBody car =
      scene_car(scene_world(.weightless = true), VEC_ZERO, .angular_velocity = {0, 10, 0});
  scene_step(60);
  const Vec axes[] = {VEC_X, VEC_Y, VEC_Z};
  for (int i = 0; i < LENGTH(axes); i++) {
    ASSERT_VEC_NEAR(vec_rotate(scene_state(car).orientation, axes[i]),
                    vec_rotate(rotation_about(VEC_Y, to_degrees(10)), axes[i]), 1e-4);
  }
}

SCENE_TEST(vehicles, the_turbo_gives_its_impulse_and_then_refills) {
  SceneWorld *world = scene_world(.weightless = true);
  scene_define_vehicle(world, "rocket", "drag: 0");
  SceneBody car = scene_vehicle(world, "rocket", VEC_ZERO);
  scene_control(car, .turbo = true);
  scene_step(300);
  ASSERT_RELATIVE(scene_state(car).velocity.z, 6000 * 3 / CAR_MASS, 0.001);
  ASSERT_NEAR(scene_state(car).vehicle->turbo, 0, 1e-4);
  scene_control(car, .turbo = false);
  scene_step(180);
  ASSERT_NEAR(scene_state(car).vehicle->turbo, 3.0 / 9, 1e-3);
}
