// What holds a prop up: at any scale, on sharp terrain, by layers, and inside concave meshes.
#include "tests/physics/props/props.h"

SCENE_TEST_AT_ORIGIN(props, scale_changes_size_and_mass_but_makes_no_new_shape) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(64, 64, 1));
  const SceneShape *shapes[] = {unit_cube(CUBE_VOXELIZED), scene_cube(1), scene_sphere(0.5),
                                scene_capsule(0.5, 1)};
  const double scales[] = {0.05, 0.3, 6};
  uint32_t shape_count = scene_server_status()->shapes;
  SceneBody bodies[LENGTH(shapes)][LENGTH(scales)];
  for (int i = 0; i < LENGTH(shapes); i++) {
    for (int j = 0; j < LENGTH(scales); j++) {
      bodies[i][j] = scene_prop(world, shapes[i], vec(10 + 12 * i, scales[j], 10 + 12 * j),
                                .scale = scales[j]);
    }
  }
  scene_step(120);
  for (int i = 0; i < LENGTH(shapes); i++) {
    for (int j = 0; j < LENGTH(scales); j++) {
      SceneState state = scene_state(bodies[i][j]);
      ASSERT_NEAR(state.position.y, scales[j] / 2, 0.002);
      ASSERT_RELATIVE(state.prop->mass, 1000 * shapes[i]->volume * pow(scales[j], 3), 1e-6);
    }
  }
  ASSERT(scene_server_status()->shapes == shape_count);
}

SCENE_TEST_AT_ORIGIN(props, a_peak_or_ridge_of_the_terrain_holds_up_what_lies_on_it) {
  SceneTerrain *terrain = scene_terrain(64, 40, 0.5);
  SCENE_SET_HEIGHTS(terrain, fmod(x, 16) == 8 && (z == 8 || z > 20));
  SceneWorld *world = scene_world(.terrain = terrain);
  const SceneShape *shapes[] = {scene_box(3, 0.4, 3), scene_voxelized_box(3, 0.4, 3, 64),
                                scene_sphere(0.2)};
  SceneBody bodies[2 * LENGTH(shapes) + 1];
  int count = 0;
  for (int i = 0; i < LENGTH(shapes); i++) {
    bodies[count++] = scene_prop(world, shapes[i], vec(8 + 16 * i, 1.3, 8));
    bodies[count++] = scene_prop(world, shapes[i], vec(8 + 16 * i, 1.3, 30));
  }
  bodies[count++] = scene_prop(world, scene_capsule(0.2, 3), vec(56, 1.3, 30),
                               .orientation = rotation_about(VEC_Z, 90));
  scene_step(20);
  for (int i = 0; i < count; i++) {
    ASSERT_NEAR(scene_state(bodies[i]).position.y, 1.2, 0.015);
  }
}

SCENE_TEST_AT_ORIGIN(props, bodies_of_very_different_sizes_meet) {
  SceneWorld *world = scene_world();
  scene_prop(world, scene_box(20000, 10, 20000), vec(0, -5, 0), .is_static = true);
  const double sizes[] = {200, 20, 2, 0.2, 0.02};
  SceneBody tower[LENGTH(sizes)];
  double heights[LENGTH(sizes)];
  double top = 0;
  for (int i = 0; i < LENGTH(sizes); i++) {
    heights[i] = top + sizes[i] / 2;
    tower[i] = scene_prop(world, scene_cube(sizes[i]), vec(5000, heights[i], 0));
    top += sizes[i];
  }
  scene_prop(world, scene_sphere(0.05), vec(-5000, 3, 0), .is_static = true);
  SceneBody plate = scene_prop(world, scene_box(30, 1, 30), vec(-5000, 3.55, 0));
  scene_step(60);
  for (int i = 0; i < LENGTH(sizes); i++) {
    ASSERT_NEAR(scene_state(tower[i]).position.y, heights[i], 0.005);
  }
  ASSERT_NEAR(scene_state(plate).position.y, 3.55, 0.005);
}

SCENE_TEST_AT_ORIGIN(props, layers_choose_what_collides) {
  SceneWorld *world = scene_world();
  scene_prop(world, scene_box(30, 1, 30), vec(0, -0.5, 0), .is_static = true, .layers = GIVEN(2),
             .meets = GIVEN(1 | 4));
  const SceneShape *ball = scene_sphere(0.5);
  const SceneBody balls[] = {
      scene_prop(world, ball, vec(0, 0.5, 0)),
      scene_prop(world, ball, vec(2, 0.5, 0), .layers = GIVEN(2)),
      scene_prop(world, ball, vec(4, 0.5, 0), .layers = GIVEN(4), .meets = GIVEN(2)),
      scene_prop(world, ball, vec(6, 0.5, 0), .meets = GIVEN(1)),
      scene_prop(world, ball, vec(8, 0.5, 0), .layers = GIVEN(0))};
  const bool is_held[] = {true, false, true, false, false};
  scene_step(40);
  for (int i = 0; i < LENGTH(balls); i++) {
    ASSERT((scene_state(balls[i]).position.y > 0) == is_held[i]);
  }
}

SCENE_TEST(props, a_ball_stays_inside_a_voxelized_bowl) {
  enum { STEPS = 60 };
  const SceneShape *shape = scene_voxelize(scene_mesh_bowl(1, 0.06), 64);
  SceneBody bowls_and_balls[2][2];
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = scene_world(.terrain = scene_terrain(16, 16, 1));
    bowls_and_balls[i][0] = scene_prop(world, shape, vec(8, 1, 8), .is_static = i == 0);
    bowls_and_balls[i][1] =
        scene_prop(world, scene_sphere(0.15), vec(8.4, 1.2, 8), .velocity = {0, -2, 1}, .mass = 2);
  }
  for (int step = 1; step <= STEPS; step++) {
    scene_step(5);
    for (int i = 0; i < 2; i++) {
      const SceneState *states = scene_states(bowls_and_balls[i], 2);
      Vec inside = scene_point_in(states[0], states[1].position);
      ASSERT_LT(vec_length(inside), 0.94 - 0.15 + 0.01);
      if (step == STEPS) {
        ASSERT_LT(inside.y, -0.3);
      }
    }
  }
}

SCENE_TEST(props, two_linked_rings_stay_linked) {
  const SceneShape *ring = scene_voxelize(scene_mesh_torus(0.5, 0.07, 48), 64);
  const double speeds[] = {0, 12};
  SceneBody hanging[2];
  double lowest[2] = {0};
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = scene_world();
    scene_prop(world, ring, VEC_ZERO, .orientation = rotation_about(VEC_X, 90), .is_static = true);
    hanging[i] = scene_prop(world, ring, vec(0, -0.5, 0), .orientation = rotation_about(VEC_Z, 90),
                            .velocity = {speeds[i] / 4, -speeds[i], speeds[i] / 3});
  }
  for (int tick = 0; tick < 300; tick += 3) {
    scene_step(3);
    for (int i = 0; i < 2; i++) {
      Vec position = scene_state(hanging[i]).position;
      // Linked rings are never further apart than when their tubes touch.
      ASSERT_LT(vec_length(position), 2 * (0.5 - 0.07) + 0.03);
      lowest[i] = fmin(lowest[i], position.y);
    }
  }
  ASSERT_LT(lowest[0], -0.84);
  ASSERT_LT(lowest[1], -0.84);
}
