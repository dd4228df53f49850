// Sliders, springs, friction and the general joint, against the formulas of motion along one axis.
#include "tests/physics/joints/joints.h"

SCENE_TEST(joints, a_slider_runs_down_its_slope_and_stops_at_its_limit) {
  SceneWorld *world = scene_world();
  Vec down = vec_unit(vec(2, -2, 1));
  SceneBody block = scene_prop(world, scene_box(1, 0.2, 0.4), VEC_ZERO, .mass = 10);
  SceneJoint rail =
      scene_joint(block, THE_WORLD, "slider: {axis: %s, limits: {min: -0.5, max: 1}}, anchor: %s",
                  scene_yaml_vec(down), scene_yaml_at(world, vec(0.5, 0, 0)));
  scene_step(24);
  double acceleration = -GRAVITY * down.y;
  ASSERT_VEC_NEAR(scene_state(block).velocity, vec_scale(down, acceleration * 0.4), 0.002);
  ASSERT_VEC_NEAR(scene_read_vec(scene_joint_state(rail)->force),
                  vec_add_scaled(vec(0, 10 * GRAVITY, 0), down, 10 * acceleration), 0.2);
  scene_step(30);
  ASSERT_NEAR(position_of(rail), 1, 0.001);
  ASSERT_VEC_NEAR(scene_state(block).position, down, 0.001);
  ASSERT_ROTATION_NEAR(scene_state(block).orientation, ROTATION_IDENTITY, 0.001);
  const Pb(JointState) *state = scene_joint_state(rail);
  ASSERT_VEC_NEAR(scene_read_vec(state->force), vec(0, 10 * GRAVITY, 0), 0.2);
  ASSERT_VEC_NEAR(scene_read_vec(state->torque), vec(0, 0, -5 * GRAVITY), 0.2);
}

SCENE_TEST(joints, limits_that_are_hit_at_speed_are_not_passed_and_do_not_bounce) {
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody bodies[] = {
      scene_prop(world, scene_cube(0.2), VEC_ZERO, .velocity = {0, 200, 0}, APART),
      scene_prop(world, scene_cube(0.2), VEC_ZERO, .angular_velocity = {0, 90, 0}, APART),
      scene_prop(world, scene_cube(0.2), VEC_ZERO, .angular_velocity = {0, 90, 0}, APART),
      scene_prop(world, scene_cube(0.2), VEC_ZERO, .angular_velocity = {0, 90, 0}, APART)};
  const char *const kinds[] = {
      "slider: {limits: {min: 0, max: 2.5}}", "hinge: {min_angle: -1, max_angle: 2.5}",
      "ball: {swing: 1, twist: {min: -1, max: 2.5}}", "hinge: {min_angle: -1, max_angle: 10}"};
  const double limits[] = {2.5, 2.5, 2.5, 10};
  SceneJoint joints[LENGTH(bodies)];
  for (int i = 0; i < LENGTH(bodies); i++) {
    joints[i] = scene_joint(bodies[i], THE_WORLD, "%s", kinds[i]);
  }
  for (int tick = 1; tick <= 12; tick++) {
    scene_step(1);
    for (int i = 0; i < LENGTH(bodies); i++) {
      ASSERT_NEAR(position_of(joints[i]), fmin(limits[i], (i == 0 ? 200 : 90) * tick * TICK),
                  0.005);
    }
  }
}

// r'' = w^2 r, from rest on the rod.
SCENE_TEST(joints, a_bead_on_a_spinning_rod_flies_out_as_the_hyperbolic_cosine) {
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody rod = scene_prop(world, scene_box(8, 0.1, 0.1), VEC_ZERO, .is_kinematic = true,
                             .angular_velocity = {0, 2, 0});
  SceneBody bead = scene_prop(world, scene_sphere(0.1), vec(0.5, 0, 0), .velocity = {0, 0, -1},
                              .angular_velocity = {0, 2, 0});
  SceneJoint slider = scene_joint(bead, rod, "slider: {axis: [1, 0, 0]}");
  scene_step(60);
  ASSERT_RELATIVE(0.5 + position_of(slider), 0.5 * cosh(2), 0.01);
}

SCENE_TEST(joints, springs_have_the_frequency_of_the_formula_and_keep_their_energy) {
  enum { SPRINGS = 5, TICKS = 110 };
  // A ball of 5 kg and 1 m has an inertia of 2, so each has a frequency of 10 rad/s.
  const char *const kinds[SPRINGS] = {
      "slider: {spring: {stiffness: 500}}", "hinge: {spring: {stiffness: 200}}",
      "ball: {axis: [1, 1, 0], spring: {stiffness: 200}}",
      "general: {axis: [1, 0, 0], normal: [0, 1, 0], x: {spring: {stiffness: 500}}, y: {}}",
      "distance: {spring: {stiffness: 500}}, local: true, other_anchor"};
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody balls[SPRINGS];
  double paths[SPRINGS][TICKS];
  for (int i = 0; i < SPRINGS; i++) {
    bool turns = i == 1 || i == 2;
    balls[i] =
        scene_prop(world, scene_sphere(1), VEC_ZERO, .mass = 5, APART,
                   .velocity = {0, turns ? 0 : 8, 0}, .angular_velocity = {0, turns ? 8 : 0, 0});
    scene_joint(balls[i], THE_WORLD, "%s%s", kinds[i],
                i == 4 ? scene_format(": %s", scene_yaml_at(world, vec(0, 3, 0))) : "");
  }
  double late_peaks[SPRINGS] = {0};
  for (int tick = 0; tick < TICKS; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(balls, SPRINGS);
    for (int i = 0; i < SPRINGS; i++) {
      paths[i][tick] = states[i].position.y + 2 * asin(states[i].orientation.y);
      late_peaks[i] = tick < TICKS - 40 ? 0 : fmax(late_peaks[i], paths[i][tick]);
    }
  }
  for (int i = 0; i < SPRINGS; i++) {
    ASSERT_RELATIVE(period_of(paths[i], TICKS), 2 * M_PI / 10, 0.003);
    ASSERT_RELATIVE(late_peaks[i], 0.8, 0.01);
  }
}

SCENE_TEST(joints, a_damped_spring_sags_by_the_weight_over_the_stiffness_however_stiff) {
  const double stiffnesses[] = {1e3, 1e5, 1e10};
  SceneWorld *world = scene_world();
  SceneJoint springs[LENGTH(stiffnesses)];
  for (int i = 0; i < LENGTH(springs); i++) {
    SceneBody load = scene_prop(world, scene_cube(1), VEC_ZERO, .mass = 10, APART);
    springs[i] =
        scene_joint(load, THE_WORLD, "slider: {spring: {stiffness: %g, damping: %g, rest: 0.2}}",
                    stiffnesses[i], 2 * sqrt(10 * stiffnesses[i]));
  }
  scene_step(12);
  // Critical damping, from rest.
  ASSERT_RELATIVE(position_of(springs[0]), (0.2 - GRAVITY / 100) * (1 - 3 * exp(-2)), 0.02);
  scene_step(60);
  for (int i = 0; i < LENGTH(springs); i++) {
    ASSERT_NEAR(position_of(springs[i]), 0.2 - 10 * GRAVITY / stiffnesses[i], 2e-5);
  }
}

SCENE_TEST(joints, friction_brakes_with_its_torque_about_any_axis_and_then_holds) {
  SceneWorld *world = scene_world(.weightless = true);
  const Vec axes[] = {VEC_Y, vec_unit(vec(1, 2, 3)), VEC_Y};
  const char *const kinds[] = {"hinge: {friction: 8}", "ball: {friction: 8}",
                               "hinge: {friction: 11, motor: {speed: 9, max_torque: 3}}"};
  SceneBody balls[LENGTH(axes)];
  for (int i = 0; i < LENGTH(axes); i++) {
    balls[i] = scene_prop(world, scene_sphere(1), VEC_ZERO, .mass = 5, APART,
                          .angular_velocity = vec_scale(axes[i], 3));
    scene_joint(balls[i], THE_WORLD, "%s", kinds[i]);
  }
  scene_step(30);
  for (int i = 0; i < LENGTH(axes); i++) {
    ASSERT_VEC_NEAR(scene_state(balls[i]).angular_velocity, vec_scale(axes[i], 3 - 0.5 * 8 / 2),
                    0.01);
  }
  scene_step(30);
  for (int i = 0; i < LENGTH(axes); i++) {
    ASSERT_VEC_NEAR(scene_state(balls[i]).angular_velocity, VEC_ZERO, 1e-4);
  }
}

SCENE_TEST(joints, friction_holds_a_load_just_under_it_and_slips_just_over) {
  SceneWorld *world = scene_world();
  const double shares[] = {1.03, 0.9};
  SceneBody rods[2];
  SceneJoint sliders[2];
  Vec along = vec_unit(vec(1, 0, 1));
  for (int i = 0; i < 2; i++) {
    SceneBody load = scene_prop(world, scene_cube(0.2), VEC_ZERO, .mass = 4, APART);
    sliders[i] = scene_joint(load, THE_WORLD, "slider: {friction: %g}", shares[i] * 4 * GRAVITY);
    rods[i] = scene_prop(world, scene_box(1, 0.02, 0.02), vec_scale(along, 0.5), .mass = 2, APART,
                         .orientation = rotation_about(VEC_Y, -45));
    scene_joint(rods[i], THE_WORLD, "ball: {friction: %g}, anchor: %s", shares[i] * GRAVITY,
                scene_yaml_at(world, VEC_ZERO));
  }
  scene_step(12);
  ASSERT_RELATIVE(vec_length(scene_state(rods[1]).angular_velocity), 0.1 * GRAVITY * 1.5 * 0.2,
                  0.02);
  scene_step(48);
  ASSERT_NEAR(position_of(sliders[0]), 0, 1e-4);
  ASSERT_RELATIVE(position_of(sliders[1]), -0.1 * GRAVITY / 2, 0.01);
  ASSERT_VEC_NEAR(scene_state(rods[0]).position, vec_scale(along, 0.5), 1e-3);
}

SCENE_TEST(joints, each_axis_of_a_general_joint_moves_alone_to_its_own_limit) {
  const char *const names[] = {"x", "y", "z", "swing_x", "swing_y", "twist"};
  const Vec frame[] = {VEC_Y, VEC_Z, VEC_X};
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody bodies[LENGTH(names)];
  SceneJoint joints[LENGTH(names)];
  for (int i = 0; i < LENGTH(names); i++) {
    bodies[i] = scene_prop(world, scene_box(0.3, 0.5, 0.8), VEC_ZERO, .mass = 3, APART,
                           .velocity = {1, -2, 3}, .angular_velocity = {-3, 2, 1});
    joints[i] = scene_joint(bodies[i], THE_WORLD,
                            "general: {axis: [1, 0, 0], normal: [0.3, 1, 0], "
                            "%s: {limits: {min: -1, max: 2}}}",
                            names[i]);
    set_motor(joints[i], scene_format("axis: %s, motor: {speed: 5, max_torque: 500}", names[i]));
  }
  scene_step(40);
  for (int i = 0; i < LENGTH(names); i++) {
    const Vec units[] = {VEC_X, VEC_Y, VEC_Z};
    SceneState state = scene_state(bodies[i]);
    ASSERT_VEC_NEAR(state.position, vec_scale(frame[i % 3], i < 3 ? 2 : 0), 0.001);
    Rotation turned = rotation_about(frame[i % 3], i < 3 ? 0 : to_degrees(2));
    ASSERT_ROTATION_NEAR(state.orientation, turned, 0.001);
    const Pb(JointState) *joint = scene_joint_state(joints[i]);
    ASSERT_VEC_NEAR(scene_read_vec(i < 3 ? joint->offset : joint->angles),
                    vec_scale(units[i % 3], 2), 0.001);
    const Pb(Quat) *q = joint->rotation;
    ASSERT_ROTATION_NEAR(((Rotation){q->x, q->y, q->z, q->w}), turned, 0.001);
  }
}

// Any mix of locked, free and limited axes, between two free bodies.
static const char *draw_general_joint(SceneRandom *random) {
  const char *const names[] = {"x", "y", "z", "twist", "swing_x", "swing_y"};
  const char *text = scene_format("axis: %s", scene_yaml_vec(draw_normal_vec(random)));
  bool has_cone = draw_between(random, 0, 1) < 0.4;
  for (int i = 0; i < (has_cone ? 4 : 6); i++) {
    double choice = draw_between(random, 0, 3);
    if (choice > 1) {
      text = scene_format("%s, %s: {limits: {min: -0.3, max: 0.5}, friction: %g}", text, names[i],
                          choice > 2 ? 0.2 : 0);
    }
  }
  return has_cone ? scene_format("%s, swing: 0.5", text) : text;
}

SCENE_TEST(joints, random_general_joints_keep_their_limits_and_momentum_and_gain_no_energy) {
  enum { MOST_PAIRS = 200 };
  int count = scene_is_full_run() ? MOST_PAIRS : 12;
  const SceneShape *shape = scene_box(0.3, 0.5, 0.9);
  SceneWorld *world = scene_world(.weightless = true);
  SceneRandom random = {20};
  SceneBody bodies[2 * MOST_PAIRS];
  SceneJoint joints[MOST_PAIRS];
  for (int i = 0; i < 2 * count; i++) {
    SceneBodyDef def = {.position = draw_vec(&random, 0.6), APART};
    def.orientation = draw_rotation(&random);
    def.velocity = draw_normal_vec(&random);
    def.angular_velocity = vec_scale(draw_normal_vec(&random), 2);
    def.mass = draw_between(&random, 1, 10);
    bodies[i] = scene_spawn_prop(world, shape, def);
    if (i % 2 == 1) {
      joints[i / 2] =
          scene_joint(bodies[i], bodies[i - 1], "general: {%s}", draw_general_joint(&random));
    }
  }
  const SceneState *before = scene_states(bodies, 2 * count);
  for (int step = 0; step < 6; step++) {
    scene_step(10);
    const SceneState *after = scene_states(bodies, 2 * count);
    for (int pair = 0; pair < count; pair++) {
      Vec momentum = VEC_ZERO;
      double energies[2] = {0};
      for (int i = 2 * pair; i < 2 * pair + 2; i++) {
        momentum = vec_add_scaled(momentum, vec_sub(after[i].velocity, before[i].velocity),
                                  after[i].prop->mass);
        energies[0] += energy_of(before[i], shape, 0);
        energies[1] += energy_of(after[i], shape, 0);
      }
      ASSERT_VEC_NEAR(momentum, VEC_ZERO, 0.002);
      ASSERT_LT(energies[1], 1.001 * energies[0]);
      const Pb(JointState) *state = scene_joint_state(joints[pair]);
      ASSERT_VEC_NEAR(scene_read_vec(state->offset), vec(0.1, 0.1, 0.1), 0.403);
      ASSERT_VEC_NEAR(scene_read_vec(state->angles), VEC_ZERO, 0.503);
    }
  }
}
