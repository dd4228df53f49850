// The swing and twist limits of ball joints, and their servos.
#include "tests/physics/joints/joints.h"

// An arm of 1 m and 3 kg, from the origin along a unit vector in the XY plane.
static SceneBody add_arm(SceneWorld *world, Vec along, Vec angular_velocity) {
  Vec center = vec_scale(along, 0.5);
  return scene_prop(world, scene_box(1, 0.08, 0.08), center, .mass = 3, APART,
                    .orientation = rotation_about(VEC_Z, to_degrees(atan2(along.y, along.x))),
                    .velocity = vec_cross(angular_velocity, center),
                    .angular_velocity = angular_velocity);
}

static SceneJoint add_shoulder(SceneBody arm, Vec along, const char *more) {
  return scene_joint(arm, THE_WORLD, "ball: {axis: %s, %s}, anchor: %s", scene_yaml_vec(along),
                     more, scene_yaml_at(arm.world, VEC_ZERO));
}

SCENE_TEST(joints, a_cone_holds_an_arm_with_the_torque_of_its_weight) {
  const double swings[] = {0, 0.002, 0.05, 0.5, 1.2};
  SceneWorld *world = scene_world(.sleeps = true);
  SceneBody arms[LENGTH(swings)];
  SceneJoint joints[LENGTH(swings)];
  for (int i = 0; i < LENGTH(swings); i++) {
    arms[i] = add_arm(world, VEC_X, VEC_ZERO);
    joints[i] = add_shoulder(arms[i], VEC_X, scene_format("swing: %g", swings[i]));
  }
  scene_step(75);
  for (int i = 0; i < LENGTH(swings); i++) {
    SceneState state = scene_state(arms[i]);
    ASSERT_VEC_NEAR(state.position, vec(0.5 * cos(swings[i]), -0.5 * sin(swings[i]), 0), 2e-4);
    ASSERT(state.asleep);
    const Pb(JointState) *joint = scene_joint_state(joints[i]);
    ASSERT_NEAR(joint->swing, swings[i], 2e-4);
    ASSERT_VEC_NEAR(scene_read_vec(joint->force), vec(0, 3 * GRAVITY, 0), 0.05);
    ASSERT_VEC_NEAR(scene_read_vec(joint->torque), vec(0, 0, 1.5 * GRAVITY * cos(swings[i])), 0.05);
  }
}

SCENE_TEST(joints, an_arm_that_is_flung_round_any_cone_stays_in_it_and_gains_no_energy) {
  const double swings[] = {0.01, 0.3, 1.5, 2.5, 3.0, 3.13};
  enum { CASES = 2 * LENGTH(swings) };
  SceneWorld *world = scene_world();
  SceneRandom random = {7};
  SceneBody arms[CASES];
  SceneJoint joints[CASES];
  for (int i = 0; i < CASES; i++) {
    arms[i] = add_arm(world, VEC_Y, vec_add_scaled(vec(4, 0, 0), draw_normal_vec(&random), 3));
    joints[i] = add_shoulder(arms[i], VEC_Y,
                             scene_format("swing: %g%s", swings[i / 2],
                                          i % 2 == 1 ? ", twist: {min: -0.4, max: 0.7}" : ""));
  }
  const SceneShape *shape = scene_box(1, 0.08, 0.08);
  const SceneState *before = scene_states(arms, CASES);
  for (int step = 0; step < (scene_is_full_run() ? 300 : 45); step++) {
    scene_step(2);
    const SceneState *after = scene_states(arms, CASES);
    for (int i = 0; i < CASES; i++) {
      ASSERT_LT(acos(fmin(vec_unit(after[i].position).y, 1)), swings[i / 2] + 0.005);
      // A stored velocity is half a substep behind its position.
      double lag = 3 * GRAVITY * after[i].speed * TICK / 8;
      ASSERT_LT(energy_of(after[i], shape, GRAVITY),
                1.002 * energy_of(before[i], shape, GRAVITY) + lag);
      // Near half a turn of swing, the twist is not defined.
      if (i % 2 == 1 && swings[i / 2] < 3) {
        ASSERT_NEAR(position_of(joints[i]), 0.15, 0.55 + 0.02);
      }
    }
  }
}

// With the cone's wall carrying it, the arm slides round as it would on a hinge about the axis.
SCENE_TEST(joints, an_arm_slides_round_the_wall_of_its_cone_without_loss) {
  SceneWorld *world = scene_world();
  SceneBody bob = scene_prop(world, scene_sphere(0.05), VEC_Y);
  SceneJoint joint = add_shoulder(bob, VEC_Y, "swing: 0.6");
  Vec start = vec(sin(0.6), cos(0.6), 0);
  scene_request(world, "teleport",
                "body: %" PRIu64 ", position: %s, orientation: %s, velocity: %s, "
                "angular_velocity: [0, 5, 0]",
                bob.id, scene_yaml_at(world, start),
                scene_yaml_rotation(rotation_about(VEC_Z, -to_degrees(0.6))),
                scene_yaml_vec(vec_cross(vec(0, 5, 0), start)));
  scene_step(90);
  ASSERT_NEAR(scene_joint_state(joint)->swing, 0.6, 0.001);
  ASSERT_RELATIVE(scene_state(bob).speed, 5 * start.x, 0.01);
}

SCENE_TEST(joints, a_servo_turns_an_arm_to_any_rotation_at_its_speed_and_holds_it) {
  enum { ARMS = 6 };
  SceneWorld *world = scene_world(.sleeps = true);
  SceneRandom random = {3};
  SceneBody arms[ARMS];
  SceneJoint joints[ARMS];
  Vec axes[ARMS];
  for (int i = 0; i < ARMS; i++) {
    arms[i] = add_arm(world, VEC_X, VEC_ZERO);
    joints[i] = add_shoulder(arms[i], i % 2 == 0 ? VEC_X : vec(-1, 2, -3), "friction: 0.1");
    axes[i] = vec_unit(draw_normal_vec(&random));
    set_motor(joints[i], scene_format("servo: {rotation: %s, max_effort: 200, speed: 3}",
                                      scene_yaml_rotation(rotation_about(axes[i], 120))));
  }
  scene_step(20);
  for (int i = 0; i < ARMS; i++) {
    ASSERT_VEC_NEAR(scene_state(arms[i]).angular_velocity, vec_scale(axes[i], 3), 0.1);
  }
  scene_step(80);
  for (int i = 0; i < ARMS; i++) {
    SceneState state = scene_state(arms[i]);
    ASSERT_ROTATION_NEAR(state.orientation, rotation_about(axes[i], 120), 0.001);
    ASSERT(state.asleep);
  }
}
