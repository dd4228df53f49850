// Mass properties, and props that fly freely or meet in empty space.
#include "tests/physics/props/props.h"

static void assert_same_mass_properties(const SceneShape *exact, const SceneShape *voxelized) {
  ASSERT_RELATIVE(exact->volume, voxelized->volume, 0.005);
  for (int row = 0; row < 3; row++) {
    scene_assert_vec(SCENE_ASSERTION("inertia"), exact->inertia[row], voxelized->inertia[row],
                     0.005, 1e-3);
  }
  ASSERT_VEC_NEAR(exact->bounds_min, voxelized->bounds_min, 1e-4);
  ASSERT_VEC_NEAR(exact->bounds_max, voxelized->bounds_max, 1e-4);
}

SCENE_TEST_AT_ORIGIN(props, exact_shapes_have_the_mass_properties_of_fine_meshes) {
  enum { CAP_POINTS = 24 };
  Vec outline[2 * CAP_POINTS];
  for (int i = 0; i < CAP_POINTS; i++) {
    double angle = i * M_PI / 2 / (CAP_POINTS - 1);
    outline[i] = vec(0.3 * sin(angle), -0.5 - 0.3 * cos(angle), 0);
    outline[2 * CAP_POINTS - 1 - i] = vec(outline[i].x, -outline[i].y, 0);
  }
  SceneMesh pill = scene_mesh_revolve(outline, LENGTH(outline), 96);
  assert_same_mass_properties(scene_capsule(0.3, 1.6), scene_voxelize(pill, 64));
  assert_same_mass_properties(scene_box(1, 2, 3), scene_voxelized_box(1, 2, 3, 64));

  const SceneShape *ball = scene_sphere(2);
  const Vec axes[] = {VEC_X, VEC_Y, VEC_Z};
  ASSERT_RELATIVE(ball->volume, 32 * M_PI / 3, 1e-6);
  for (int row = 0; row < 3; row++) {
    ASSERT_VEC_RELATIVE(ball->inertia[row], vec_scale(axes[row], 0.4 * ball->volume * 4), 1e-6);
  }
}

static void assert_falls_and_spins_about_its_center_of_mass(SceneMesh mesh) {
  const SceneShape *shape = scene_voxelize(mesh, 64);
  SceneWorld *world = scene_world();
  SceneBody dropped = scene_prop(world, shape, VEC_ZERO);
  SceneBody thrown = scene_prop(world, shape, vec(20, 0, 0), .velocity = {3, 8, 0},
                                .angular_velocity = {4, 1, 6}, .scale = 2);
  Vec center = vec_scale(shape->center_of_mass, 2);
  Vec start = scene_point_of(scene_state(thrown), center);
  scene_step(60);
  double fall = GRAVITY * (1 + 1.0 / 240) / 2; // of symplectic Euler, over 240 substeps
  ASSERT_VEC_NEAR(scene_state(dropped).position, vec(0, -fall, 0), 1e-3);
  ASSERT_ROTATION_NEAR(scene_state(dropped).orientation, ROTATION_IDENTITY, 1e-5);
  ASSERT_VEC_NEAR(scene_point_of(scene_state(thrown), center), vec_add(start, vec(3, 8 - fall, 0)),
                  2e-3);
}

SCENE_TEST(props, a_humanoid_falls_without_turning_and_spins_about_its_centre_of_mass) {
  assert_falls_and_spins_about_its_center_of_mass(scene_mesh_humanoid());
}

SCENE_TEST(props, an_exported_character_falls_without_turning_and_spins_about_its_centre_of_mass) {
  assert_falls_and_spins_about_its_center_of_mass(
      scene_mesh_read(scene_data_path("meshes/character.glb")));
}

SCENE_TEST_AT_ORIGIN(props, a_tumbling_body_keeps_its_angular_momentum_and_energy) {
  SceneWorld *world = scene_world(.weightless = true);
  const SceneShape *shapes[] = {scene_voxelize(scene_mesh_humanoid(), 64), scene_box(1, 2, 3),
                                scene_capsule(0.2, 2)};
  SceneBody bodies[LENGTH(shapes)];
  for (int i = 0; i < LENGTH(bodies); i++) {
    bodies[i] =
        scene_prop(world, shapes[i], vec(10 * i, 0, 0),
                   .orientation = rotation_about(vec(1, 2, 3), 50), .angular_velocity = {3, 9, -2});
  }
  const SceneState *first = scene_states(bodies, LENGTH(bodies));
  scene_step(600);
  for (int i = 0; i < LENGTH(bodies); i++) {
    SceneState last = scene_state(bodies[i]);
    Vec start = angular_momentum(shapes[i], first[i]);
    Vec end = angular_momentum(shapes[i], last);
    ASSERT_LT(vec_distance(end, start), 0.01 * vec_length(start));
    ASSERT_RELATIVE(vec_dot(end, last.angular_velocity), vec_dot(start, first[i].angular_velocity),
                    0.01);
  }
}

SCENE_TEST_AT_ORIGIN(props, damping_acts_only_when_asked) {
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody undamped = scene_prop(world, scene_sphere(1), VEC_ZERO, .velocity = VEC_X,
                                  .angular_velocity = {0, 2, 0});
  SceneBody damped =
      scene_prop(world, scene_sphere(1), vec(0, 9, 0), .velocity = VEC_X,
                 .angular_velocity = {0, 2, 0}, .linear_damping = 1, .angular_damping = 2);
  scene_step(60);
  ASSERT_VEC_RELATIVE(scene_state(undamped).velocity, VEC_X, 1e-6);
  ASSERT_RELATIVE(scene_state(damped).velocity.x, exp(-1), 0.01);
  ASSERT_RELATIVE(scene_state(damped).angular_velocity.y, 2 * exp(-2), 0.01);
}

SCENE_TEST(props, equal_elastic_spheres_swap_velocities) {
  const double speeds[][2] = {{5, 0}, {3, -2}, {100, -40}};
  SceneBody balls[LENGTH(speeds)][2];
  for (int i = 0; i < LENGTH(speeds); i++) {
    SceneWorld *world = scene_world(.weightless = true);
    for (int j = 0; j < 2; j++) {
      balls[i][j] = scene_prop(world, scene_sphere(0.5), vec(4.3 * j, 0, 0),
                               .velocity = {speeds[i][j], 0, 0}, .restitution = 1);
    }
  }
  scene_step(60);
  for (int i = 0; i < LENGTH(speeds); i++) {
    for (int j = 0; j < 2; j++) {
      ASSERT_VEC_NEAR(scene_state(balls[i][j]).velocity, vec(speeds[i][1 - j], 0, 0), 0.01);
    }
  }
}

SCENE_TEST_AT_ORIGIN(props, any_two_shapes_meet_and_keep_their_momentum) {
  SceneMesh cross = scene_mesh_join(scene_mesh_box(vec(1.2, 0.5, 0.5), VEC_ZERO),
                                    scene_mesh_box(vec(0.5, 1.2, 0.5), VEC_ZERO));
  const SceneShape *shapes[] = {scene_box(1, 0.6, 1.4), scene_sphere(0.5), scene_capsule(0.3, 1.5),
                                scene_voxelize(cross, 64)};
  const double speeds[] = {2, 9, 40, 120};
  const double masses[] = {3, 5};
  SceneWorld *world = scene_world(.weightless = true);
  SceneRandom random = {5};
  SceneBody pairs[4 * 4 * 4][2];
  for (int i = 0; i < LENGTH(pairs); i++) {
    pairs[i][0] = scene_prop(world, shapes[i / 16], vec(-2.5, 0.05, 200 * i),
                             .orientation = draw_rotation(&random),
                             .velocity = {speeds[i % 4], 0, 0}, .mass = masses[0]);
    pairs[i][1] = scene_prop(world, shapes[i / 4 % 4], vec(0, 0, 200 * i),
                             .orientation = draw_rotation(&random), .mass = masses[1]);
  }
  scene_step(90);
  for (int i = 0; i < LENGTH(pairs); i++) {
    const SceneState *states = scene_states(pairs[i], 2);
    double speed = speeds[i % 4];
    Vec momentum = VEC_ZERO;
    Vec spin = VEC_ZERO;
    double energy = 0;
    for (int j = 0; j < 2; j++) {
      const SceneShape *shape = shapes[j == 0 ? i / 16 : i / 4 % 4];
      Vec arm = vec_sub(scene_point_of(states[j], shape->center_of_mass), vec(0, 0, 200 * i));
      Vec own_spin =
          vec_add(angular_momentum(shape, states[j]), vec_cross(arm, states[j].velocity));
      momentum = vec_add_scaled(momentum, states[j].velocity, masses[j]);
      spin = vec_add_scaled(spin, own_spin, masses[j]);
      energy += masses[j] * kinetic_energy(shape, states[j]);
    }
    ASSERT_VEC_NEAR(momentum, vec(3 * speed, 0, 0), 0.002 * speed);
    ASSERT_VEC_NEAR(spin, vec(0, 0, -0.15 * speed), 0.05 * speed);
    ASSERT_LT(energy, 1.5 * squared(speed));
    ASSERT_GT(states[1].velocity.x, 0.05 * speed);
  }
}
