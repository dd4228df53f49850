// The motors and limits of hinges.
#include "tests/support/scene.h"

SCENE_TEST(joints, a_motor_gives_its_torque_then_its_speed_and_stops_at_a_limit) {
  SceneWorld *world = scene_world();
  SceneBody door = scene_prop(world, scene_box(1, 2, 0.1), vec(0.5, 0, 0), .mass = 30);
  SceneJoint hinge =
      scene_joint(door, THE_WORLD,
                  "anchor: %s, hinge: {axis: [0, 1, 0], min_angle: -0.5, max_angle: 1.5, "
                  "motor: {speed: 2, max_torque: 40}}",
                  scene_yaml_at(world, VEC_ZERO));
  double inertia = 30 * (squared(1) / 3 + squared(0.1) / 12);
  scene_step(15);
  ASSERT_VEC_NEAR(scene_state(door).angular_velocity, vec(0, 40 * 15 * TICK / inertia, 0), 0.015);
  scene_step(25);
  ASSERT_RELATIVE(scene_state(door).angular_velocity.y, 2, 0.01);
  scene_step(40);
  ASSERT_NEAR(scene_joint_state(hinge)->angle, 1.5, 0.002);
  ASSERT_VEC_NEAR(scene_state(door).position, vec(0.5 * cos(1.5), 0, -0.5 * sin(1.5)), 0.002);
  scene_request(world, "set_motor", "joint: %u, motor: {speed: -5, max_torque: 1000}", hinge.id);
  scene_step(40);
  ASSERT_NEAR(scene_joint_state(hinge)->angle, -0.5, 0.002);
}

static SceneJoint add_slow_motor(SceneBody door, double max_angle) {
  return scene_joint(
      door, THE_WORLD,
      "hinge: {min_angle: 0, max_angle: %g, motor: {speed: 0.005, max_torque: 1000}}", max_angle);
}

SCENE_TEST(joints, a_slow_motor_stays_awake_and_a_stalled_one_sleeps) {
  SceneWorld *world = scene_world(.sleeps = true);
  SceneBody turning = scene_prop(world, scene_cube(1), VEC_ZERO);
  SceneBody stalled = scene_prop(world, scene_cube(1), vec(3, 0, 0));
  SceneJoint hinge = add_slow_motor(turning, 1);
  add_slow_motor(stalled, 0);
  scene_step(120);
  ASSERT_RELATIVE(scene_joint_state(hinge)->angle, 0.01, 0.02);
  ASSERT(!scene_state(turning).asleep);
  ASSERT(scene_state(stalled).asleep);
}
