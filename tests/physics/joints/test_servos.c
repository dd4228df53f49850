// Servos of angles, positions and lengths, and winches.
#include "tests/physics/joints/joints.h"

SCENE_TEST(joints, a_servo_goes_at_its_speed_to_its_target_past_any_number_of_turns) {
  const char *const kinds[] = {"hinge", "hinge", "hinge", "slider"};
  const double targets[] = {1, -5, 40, 3};
  SceneWorld *world = scene_world();
  SceneJoint joints[LENGTH(kinds)];
  for (int i = 0; i < LENGTH(kinds); i++) {
    SceneBody body = scene_prop(world, scene_cube(0.3), vec(0.2, 0, 0), .mass = 10, APART);
    joints[i] = scene_joint(
        body, THE_WORLD,
        "%s: {axis: [0, 1, 1], servo: {target: %g, max_effort: 1e5, speed: %g}}, anchor: %s",
        kinds[i], targets[i], fabs(targets[i]), scene_yaml_at(world, VEC_ZERO));
  }
  for (int tick = 5; tick <= 80; tick += 5) {
    scene_step(5);
    for (int i = 0; i < LENGTH(kinds); i++) {
      ASSERT_NEAR(position_of(joints[i]) / targets[i], fmin(tick * TICK, 1),
                  tick == 60 ? 0.015 : 0.004);
    }
  }
  scene_step(10);
  for (int i = 0; i < LENGTH(kinds); i++) {
    ASSERT_NEAR(position_of(joints[i]), targets[i], 1e-4);
  }
  ASSERT_NEAR(scene_joint_state(joints[2])->angle, 40 - 12 * M_PI, 1e-4);
}

SCENE_TEST(joints, a_servo_gives_its_effort_and_no_more_and_does_not_overshoot) {
  SceneWorld *world = scene_world();
  SceneBody door = scene_prop(world, scene_box(1, 2, 0.1), vec(0.5, 0, 0), .mass = 30, APART);
  SceneJoint hinge =
      scene_joint(door, THE_WORLD, "hinge: {servo: {target: 1.5, max_effort: 60}}, anchor: %s",
                  scene_yaml_at(world, VEC_ZERO));
  SceneBody load = scene_prop(world, scene_cube(1), VEC_ZERO, .mass = 10, APART);
  SceneJoint lift = scene_joint(load, THE_WORLD, "slider: {servo: {target: 1, max_effort: 60}}");
  scene_step(15);
  double inertia = 30 * (1.0 / 3 + squared(0.1) / 12);
  ASSERT_RELATIVE(scene_state(door).angular_velocity.y, 60 / inertia * 0.25, 0.005);
  ASSERT_RELATIVE(scene_joint_state(hinge)->torque->y, 60, 0.001);
  ASSERT_RELATIVE(scene_state(load).velocity.y, (6 - GRAVITY) * 0.25, 0.005);
  ASSERT_RELATIVE(scene_joint_state(lift)->force->y, 60, 0.001);
  for (int tick = 0; tick < 80; tick += 2) {
    scene_step(2);
    ASSERT_LT(position_of(hinge), 1.501);
  }
  ASSERT_NEAR(position_of(hinge), 1.5, 0.001);
}

SCENE_TEST(joints, a_servo_wakes_its_body_keeps_it_awake_however_slow_and_lets_it_sleep) {
  SceneWorld *world = scene_world(.sleeps = true);
  SceneBody body = scene_prop(world, scene_cube(1), VEC_ZERO);
  SceneJoint lift = scene_joint(body, THE_WORLD, "slider: {servo: {target: 0, max_effort: 1e5}}");
  scene_step(35);
  ASSERT(scene_state(body).asleep);
  const char *const servo = "servo: {target: 0.002, max_effort: 1e5, speed: 0.002}";
  set_motor(lift, servo);
  scene_step(55);
  ASSERT(!scene_state(body).asleep);
  for (int i = 0; i < 9; i++) {
    set_motor(lift, servo);
    scene_step(5);
  }
  ASSERT(scene_state(body).asleep);
  ASSERT_NEAR(position_of(lift), 0.002, 1e-5);
}

// The joint's servo knows only its own two bodies, and here the tool outweighs them.
SCENE_TEST(joints, servos_place_an_arm_with_a_heavy_tool) {
  SceneWorld *world = scene_world();
  const double targets[] = {0.8, -1.6, 0.5};
  SceneJoint joints[LENGTH(targets)];
  SceneBody previous = THE_WORLD;
  for (int i = 0; i < LENGTH(targets); i++) {
    SceneBody link = scene_prop(world, scene_box(1, 0.1, 0.1), vec(i + 0.5, 0, 0), .mass = 2);
    joints[i] = scene_joint(
        link, previous,
        "hinge: {axis: [0, 0, 1], servo: {target: %g, max_effort: 2e4, speed: 1.5}}, anchor: %s",
        targets[i], scene_yaml_at(world, vec(i, 0, 0)));
    previous = link;
  }
  scene_joint(scene_prop(world, scene_cube(0.3), vec(3.15, 0, 0), .mass = 200), previous,
              "fixed: {}");
  scene_step(100);
  for (int i = 0; i < LENGTH(targets); i++) {
    ASSERT_NEAR(position_of(joints[i]), targets[i], 0.002);
  }
}

static SceneJoint hang(SceneBody load, SceneBody from, const char *distance) {
  return scene_joint(load, from, "distance: {%s}, other_anchor: %s", distance,
                     scene_yaml_at(load.world, VEC_ZERO));
}

SCENE_TEST(joints, a_winch_lifts_any_load_at_its_speed_and_holds_it) {
  const double masses[] = {1, 1e5, 1e4, 50};
  const char *const kinds[] = {"min_length: 0", "min_length: 0", "min_length: 0", ""};
  SceneWorld *world = scene_world();
  SceneBody loads[LENGTH(masses)];
  SceneJoint winches[LENGTH(masses)];
  for (int i = 0; i < LENGTH(masses); i++) {
    // The third hangs from a light jib.
    SceneBody jib = THE_WORLD;
    if (i == 2) {
      jib = scene_prop(world, scene_box(2, 0.2, 0.2), vec(-1, 0, 0), .mass = 20, APART);
      scene_joint(jib, THE_WORLD, "fixed: {}, anchor: %s", scene_yaml_at(world, vec(-2, 0, 0)));
    }
    loads[i] = scene_prop(world, scene_cube(0.5), vec(0, -5, 0), .mass = masses[i], APART);
    winches[i] = hang(loads[i], jib, kinds[i]);
    set_motor(winches[i], scene_format("servo: {target: 4.5, max_effort: %g, speed: 0.5}",
                                       3 * masses[i] * GRAVITY));
  }
  scene_step(30);
  for (int i = 0; i < LENGTH(masses); i++) {
    ASSERT_RELATIVE(scene_state(loads[i]).velocity.y, 0.5, 0.005);
    ASSERT_RELATIVE(scene_joint_state(winches[i])->force->y, masses[i] * GRAVITY, 0.005);
  }
  scene_step(50);
  for (int i = 0; i < LENGTH(masses); i++) {
    ASSERT_NEAR(position_of(winches[i]), 4.5, 0.001);
    set_motor(winches[i],
              scene_format("motor: {speed: 2, max_torque: %g}", 30 * masses[i] * GRAVITY));
  }
  // It lets out more than it started with, and keeps that length without its motor.
  scene_step(45);
  double lengths[LENGTH(masses)];
  for (int i = 0; i < LENGTH(masses); i++) {
    ASSERT_RELATIVE(scene_state(loads[i]).velocity.y, -2, 0.005);
    ASSERT_NEAR(lengths[i] = position_of(winches[i]), 6, 0.01);
    scene_request(world, "set_motor", "joint: %u", winches[i].id);
  }
  scene_step(15);
  for (int i = 0; i < LENGTH(masses); i++) {
    ASSERT_NEAR(position_of(winches[i]), lengths[i], 0.002);
  }
}

SCENE_TEST(joints, a_winch_slips_when_overloaded_cannot_push_and_winds_in_its_slack_first) {
  SceneWorld *world = scene_world();
  SceneBody heavy = scene_prop(world, scene_cube(0.5), vec(0, -5, 0), .mass = 100, APART);
  hang(heavy, THE_WORLD, "min_length: 0, motor: {speed: -1, max_torque: 500}");
  SceneBody tossed =
      scene_prop(world, scene_cube(0.5), vec(0, -5, 0), .velocity = {0, 3, 0}, APART);
  SceneJoint braked = hang(tossed, THE_WORLD, "min_length: 0, motor: {speed: 0, max_torque: 1e8}");
  scene_prop(world, scene_box(4, 1, 4), vec(0, -2.75, 0), .is_static = true);
  SceneBody resting = scene_prop(world, scene_cube(0.5), vec(0, -2, 0), APART);
  SceneJoint slack = hang(resting, THE_WORLD, "min_length: 0, motor: {speed: 1, max_torque: 1e5}");
  scene_step(30);
  ASSERT_RELATIVE(scene_state(heavy).velocity.y, (5 - GRAVITY) / 2, 0.005);
  ASSERT_NEAR(scene_state(tossed).velocity.y, 3 - GRAVITY / 2, 0.005);
  ASSERT_NEAR(scene_joint_state(slack)->force->y, 0, 1e-3);
  set_motor(slack, "motor: {speed: -1, max_torque: 1e5}");
  scene_step(25);
  ASSERT_NEAR(position_of(braked), 5, 0.001);
  ASSERT_NEAR(scene_state(resting).position.y, -2, 0.002);
  scene_step(35);
  ASSERT_NEAR(scene_state(resting).position.y, -1.5, 0.01);
}
