// Round things roll as the formulas say, on every kind of ground.
#include "tests/physics/shapes/solids.h"

static const double radius = 0.3;

// A body whose inertia is k m r^2 rolls down at g sin a / (1 + k).
SCENE_TEST(shapes, cylinders_and_round_compounds_roll_down_a_slope) {
  const double slope = to_radians(15);
  const double seconds = 2.5;
  const SceneShape *wheel = scene_cylinder(radius, 0.2);
  const SceneShape *ball = scene_sphere(radius);
  const SceneChild wheels[] = {{wheel, .position = {0, -0.5, 0}}, {wheel, .position = {0, 0.5, 0}}};
  const SceneChild balls[] = {{ball, .position = {0, -0.5, 0}}, {ball, .position = {0, 0.5, 0}}};
  // The inertia of a pipe.
  const Vec pipe = {10 * 0.1, 10 * radius * radius, 10 * 0.1};
  const struct {
    const SceneShape *shape;
    const Vec *inertia;
    double share;
  } rollers[] = {{scene_cylinder(radius, 0.9), NULL, 2.0 / 3},
                 {scene_compound(wheels, 2), NULL, 2.0 / 3},
                 {scene_compound(balls, 2), NULL, 5.0 / 7},
                 {scene_cylinder(radius, 0.9), &pipe, 0.5}};
  enum { ROLLERS = 4 };
  SceneBody bodies[GROUND_KINDS * ROLLERS];
  for (int ground = 0; ground < GROUND_KINDS; ground++) {
    SceneWorld *world =
        world_with_ground(ground, 0.5, vec(GRAVITY * sin(slope), -GRAVITY * cos(slope), 0));
    for (int i = 0; i < ROLLERS; i++) {
      bodies[ground * ROLLERS + i] =
          scene_prop(world, rollers[i].shape, vec(4, radius, 5.3 + 4 * i), .orientation = LYING,
                     .mass = 10, .friction = GIVEN(1), .inertia = rollers[i].inertia);
    }
  }
  for (int part = 1; part <= 10; part++) {
    scene_step((int)round(seconds / 10 / TICK));
    SceneState *states = scene_states(bodies, GROUND_KINDS * ROLLERS);
    for (int i = 0; i < GROUND_KINDS * ROLLERS; i++) {
      SceneState state = part == 10 ? scene_state(bodies[i]) : states[i];
      double speed = rollers[i % ROLLERS].share * GRAVITY * sin(slope) * seconds * part / 10;
      ASSERT_NEAR(state.position.y, radius, 0.002);
      if (part == 10) {
        ASSERT_RELATIVE(state.velocity.x, speed, 0.01);
        ASSERT_RELATIVE(-state.angular_velocity.z * radius, speed, 0.01);
        ASSERT_NEAR(state.position.z, 5.3 + 4 * (i % ROLLERS), 0.02);
      }
    }
  }
}

SCENE_TEST(shapes, a_barrel_keeps_its_speed_and_its_height_on_level_ground) {
  const double speeds[] = {0, 0.3, 8};
  SceneBody bodies[GROUND_KINDS * 3];
  for (int ground = 0; ground < GROUND_KINDS; ground++) {
    SceneWorld *world = world_with_ground(ground, 0.5, VEC_ZERO);
    for (int i = 0; i < 3; i++) {
      bodies[3 * ground + i] = scene_prop(
          world, scene_cylinder(radius, 0.9), vec(3, radius, 6.2 + 4 * i), .orientation = LYING,
          .velocity = {speeds[i], 0, 0}, .angular_velocity = {0, 0, -speeds[i] / radius});
    }
  }
  scene_step(120);
  for (int i = 0; i < GROUND_KINDS * 3; i++) {
    SceneState state = scene_state(bodies[i]);
    ASSERT_NEAR(state.velocity.x, speeds[i % 3], 0.002 + 0.01 * speeds[i % 3]);
    ASSERT_NEAR(state.position.y, radius, 0.002);
    ASSERT_NEAR(state.velocity.y, 0, 0.01);
  }
}

// Its centre of mass is d under its middle. Small rocks have a period of 2 pi sqrt(I / m g d), with
// I about the point of contact.
SCENE_TEST(shapes, a_ball_with_a_low_centre_of_mass_rocks_at_its_period) {
  const Vec center = {0, -0.15, 0};
  const Vec inertia = {0.4, 0.4, 0.4};
  const double period = 2 * M_PI * sqrt((0.4 + 10 * squared(0.5 - 0.15)) / (10 * GRAVITY * 0.15));
  SceneBody bodies[GROUND_KINDS];
  for (int ground = 0; ground < GROUND_KINDS; ground++) {
    bodies[ground] =
        scene_prop(world_with_ground(ground, 0.5, VEC_ZERO), scene_sphere(0.5),
                   vec(11.3, 0.5, 11.3), .mass = 10, .orientation = rotation_about(VEC_Z, 5),
                   .center_of_mass = &center, .inertia = &inertia);
  }
  int ticks = (int)round(1.25 * period / TICK);
  scene_step(ticks);
  for (int ground = 0; ground < GROUND_KINDS; ground++) {
    SceneState state = scene_state(bodies[ground]);
    double phase = 2 * M_PI * ticks * TICK / period;
    ASSERT_NEAR(to_degrees(2 * asin(state.orientation.z)), 5 * cos(phase), 0.4);
    ASSERT_RELATIVE(state.angular_velocity.z, -to_radians(5) * 2 * M_PI / period * sin(phase),
                    0.03);
    ASSERT_NEAR(state.position.y, 0.5, 0.002);
  }
}

// Rollers carry a plank at the speed of their surface. They are cylinders and capsules in turn.
SCENE_TEST(shapes, kinematic_rollers_carry_a_plank) {
  SceneWorld *world = scene_world();
  for (int i = 0; i < 12; i++) {
    scene_prop(world, i % 2 == 0 ? scene_cylinder(0.2, 2) : scene_capsule(0.2, 2),
               vec(0.6 * i, -0.2, 0), .orientation = LYING, .is_kinematic = true,
               .angular_velocity = {0, 0, -10}, .friction = GIVEN(1));
  }
  SceneBody plank =
      scene_prop(world, scene_box(3, 0.1, 1), vec(1.5, 0.05, 0), .friction = GIVEN(1));
  scene_step(60);
  SceneState state = scene_state(plank);
  ASSERT_RELATIVE(state.velocity.x, 2, 0.02);
  ASSERT_NEAR(state.position.y, 0.05, 0.001);
  ASSERT_NEAR(state.velocity.y, 0, 0.02);
}
