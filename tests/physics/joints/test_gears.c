// Gears and pulleys.
#include "tests/physics/joints/joints.h"

typedef struct Gear {
  SceneBody body;
  SceneJoint axle;
} Gear;

// A ball of 1 m, whose inertia is 0.4 times its mass.
static Gear add_gear(SceneBody frame, SceneWorld *world, Vec at, double mass, const char *hinge) {
  SceneBody body = scene_prop(world, scene_sphere(1), at, .mass = mass, APART);
  return (Gear){body, scene_joint(body, frame, "hinge: {%s}", hinge)};
}

SCENE_TEST(joints, a_gear_keeps_its_ratio_and_reflects_inertia_by_its_square) {
  const struct {
    Vec at;
    const char *axis;
    double ratio;
  } cases[] = {{{2, 0, 0}, "[0, 1, 0]", 3},      // spur gears
               {{0, 0.5, 3}, "[0, 1, 0]", -0.5}, // a belt
               {{1, 1, 0}, "[1, 0, 0]", 2},      // bevel gears
               {{0, 2, 0}, "[0, 1, 0]", 40}};    // a gearbox on one axle
  SceneWorld *world = scene_world();
  Gear gears[LENGTH(cases)][2];
  SceneJoint meshes[LENGTH(cases)];
  for (int i = 0; i < LENGTH(cases); i++) {
    gears[i][0] = add_gear(THE_WORLD, world, VEC_ZERO, 5, "motor: {speed: 90, max_torque: 30}");
    gears[i][1] =
        add_gear(THE_WORLD, world, cases[i].at, 25, scene_format("axis: %s", cases[i].axis));
    meshes[i] = scene_joint(gears[i][0].body, gears[i][1].body, "gear: {ratio: %g, other_axis: %s}",
                            cases[i].ratio, cases[i].axis);
  }
  scene_step(60);
  for (int i = 0; i < LENGTH(cases); i++) {
    double acceleration = 30 / (2 + 10 / squared(cases[i].ratio));
    ASSERT_RELATIVE(scene_state(gears[i][0].body).angular_velocity.y, acceleration, 0.002);
    ASSERT_NEAR(position_of(gears[i][0].axle), -cases[i].ratio * position_of(gears[i][1].axle),
                0.002);
    ASSERT_NEAR(position_of(meshes[i]), position_of(gears[i][0].axle), 0.001);
    ASSERT_NEAR(scene_joint_state(meshes[i])->torque->y, 2 * acceleration - 30, 0.1);
  }
}

SCENE_TEST(joints, a_loaded_gear_train_does_not_drift_over_many_turns) {
  const double ratios[] = {7.0 / 3, 0.6, 11.0 / 7};
  SceneWorld *world = scene_world();
  Gear first = add_gear(THE_WORLD, world, VEC_ZERO, 1, "motor: {speed: 80, max_torque: 1e4}");
  Gear last = first;
  double total = 1;
  for (int i = 0; i < LENGTH(ratios); i++) {
    Gear next = add_gear(THE_WORLD, world, vec(i + 1, 0, 0), 3, "friction: 50");
    scene_joint(last.body, next.body, "gear: {ratio: %.17g}", ratios[i]);
    total *= -ratios[i];
    last = next;
  }
  for (int step = 0; step < (scene_is_full_run() ? 200 : 4); step++) {
    scene_step(30);
    ASSERT_NEAR(position_of(first.axle), total * position_of(last.axle), 0.002);
  }
  ASSERT_GT(position_of(first.axle), 150);
}

SCENE_TEST(joints, gears_on_a_tumbling_frame_turn_only_against_that_frame) {
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody frame = scene_prop(world, scene_box(3, 1, 2), VEC_ZERO, .mass = 50, APART,
                               .angular_velocity = {1, 4, -2});
  Gear small = add_gear(frame, world, vec(-1, 0, 0), 2, "servo: {target: 9, max_effort: 500}");
  Gear large = add_gear(frame, world, vec(1, 0, 0.5), 8, "");
  scene_joint(small.body, large.body, "gear: {ratio: 3}");
  scene_step(70);
  ASSERT_NEAR(position_of(small.axle), 9, 0.002);
  ASSERT_NEAR(position_of(large.axle), -3, 0.002);
}

static SceneJoint add_pulley(const SceneBody *loads, const char *more) {
  const SceneWorld *world = loads[0].world;
  return scene_joint(loads[0], loads[1], "pulley: {wheel: %s, other_wheel: %s, %s}",
                     scene_yaml_at(world, vec(0, 10, 0)), scene_yaml_at(world, vec(3, 8, 0)), more);
}

SCENE_TEST(joints, a_pulley_is_an_atwood_machine) {
  const double ratios[] = {1, 2, 0.25};
  const double masses[] = {5, 3};
  SceneWorld *world = scene_world();
  SceneBody loads[LENGTH(ratios)][2];
  SceneJoint ropes[LENGTH(ratios)];
  for (int i = 0; i < LENGTH(ratios); i++) {
    for (int side = 0; side < 2; side++) {
      loads[i][side] =
          scene_prop(world, scene_cube(0.5), vec(3 * side, 0, 0), .mass = masses[side], APART);
    }
    ropes[i] = add_pulley(loads[i], scene_format("ratio: %g", ratios[i]));
  }
  scene_step(45);
  for (int i = 0; i < LENGTH(ratios); i++) {
    double ratio = ratios[i];
    double tension = GRAVITY * (1 + ratio) / (1 / masses[0] + squared(ratio) / masses[1]);
    ASSERT_RELATIVE(scene_joint_state(ropes[i])->force->y, tension, 0.003);
    ASSERT_RELATIVE(scene_state(loads[i][0]).velocity.y, (tension / masses[0] - GRAVITY) * 0.75,
                    0.003);
    ASSERT_RELATIVE(scene_state(loads[i][1]).velocity.y,
                    (ratio * tension / masses[1] - GRAVITY) * 0.75, 0.003);
    ASSERT_NEAR(position_of(ropes[i]), 10 + 8 * ratio, 0.001);
  }
}

SCENE_TEST(joints, sliders_gears_and_pulleys_break_at_their_loads) {
  const double strengths[] = {1.05, 0.95};
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = scene_world();
    double limit = strengths[i] * 10 * GRAVITY;
    SceneBody loads[3];
    for (int j = 0; j < 3; j++) {
      loads[j] = scene_prop(world, scene_cube(0.5), vec(3 * j, 0, 0), .mass = 10);
    }
    scene_joint(loads[0], loads[1], "pulley: {wheel: %s, other_wheel: %s}, break_force: %g",
                scene_yaml_at(world, vec(0, 5, 0)), scene_yaml_at(world, vec(3, 5, 0)), limit);
    scene_joint(loads[2], THE_WORLD, "slider: {limits: {min: 0, max: 1}}, break_force: %g", limit);
    Gear driven = add_gear(THE_WORLD, world, vec(0, 0, 9), 5,
                           scene_format("motor: {speed: 9, max_torque: %g}", 10 * GRAVITY));
    Gear jammed = add_gear(THE_WORLD, world, vec(2, 0, 9), 5, "min_angle: 0, max_angle: 0");
    scene_joint(driven.body, jammed.body, "gear: {ratio: 2}, break_torque: %g", limit);
    scene_step_world(world, 6);
    ASSERT(scene_world_info(world)->joint_count == (i == 0 ? 5 : 2));
  }
}
