// Without friction, a prop glides over flat ground whatever that ground is made of.
#include "tests/physics/props/props.h"

static void assert_all_glide(const SceneBody *bodies, const double *speeds, int count, int ticks) {
  scene_step(10);
  const SceneState *settled = scene_states(bodies, count);
  for (int tick = 0; tick < ticks; tick += 2) {
    scene_step(2);
    for (int i = 0; i < count; i++) {
      SceneState state = scene_state(bodies[i]);
      ASSERT_NEAR(state.position.y, settled[i].position.y, 0.001);
      ASSERT_LT(fabs(state.velocity.y), 0.02);
      ASSERT_LT(vec_length(state.angular_velocity), 0.02);
      ASSERT_RELATIVE(state.speed, speeds[i], 0.002);
    }
  }
}

SCENE_TEST(props, a_voxelized_cube_slides_on_a_voxelized_slab_with_no_bump) {
  const double speeds[] = {1, 6, 1, 6};
  const double thicknesses[] = {0.3, 0.3, 1, 1};
  SceneBody cubes[LENGTH(speeds)];
  for (int i = 0; i < LENGTH(cubes); i++) {
    SceneWorld *world = scene_world();
    scene_prop(world, scene_voxelized_box(14, thicknesses[i], 5, 64),
               vec(0, -thicknesses[i] / 2, 0), .is_static = true);
    cubes[i] =
        scene_prop(world, unit_cube(CUBE_VOXELIZED), vec(-6, 0.5, -1),
                   .orientation = rotation_about(VEC_Y, 20),
                   .velocity = vec_scale(vec(0.99, 0, 0.14107), speeds[i]), .friction = GIVEN(0));
  }
  assert_all_glide(cubes, speeds, LENGTH(cubes), 110);
}

SCENE_TEST_EACH_GATHERER(props, a_frictionless_box_crosses_terrain_cells_without_catching) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(32, 32, 0.5));
  SceneBody cubes[CUBE_KINDS];
  for (int i = 0; i < LENGTH(cubes); i++) {
    cubes[i] = scene_prop(world, unit_cube(i), vec(3, 0.5, 3), .velocity = {8, 0, 6},
                          .friction = GIVEN(0), APART);
  }
  assert_all_glide(cubes, (double[]){10, 10}, LENGTH(cubes), 120);
}

SCENE_TEST(props, seams_between_static_boxes_catch_nothing) {
  SceneWorld *world = scene_world();
  for (int i = 0; i < 12; i++) {
    for (int j = 0; j < 2; j++) {
      scene_prop(world, scene_box(2, 0.5, 2), vec(2 * i, -0.25, 2 * j - 1), .is_static = true);
    }
  }
  const SceneShape *shapes[] = {unit_cube(CUBE_EXACT), unit_cube(CUBE_VOXELIZED),
                                scene_sphere(0.5)};
  SceneBody bodies[LENGTH(shapes)];
  for (int i = 0; i < LENGTH(bodies); i++) {
    bodies[i] = scene_prop(world, shapes[i], vec(0, 0.5, 0.1), .velocity = {9, 0, 0},
                           .friction = GIVEN(0), APART);
  }
  assert_all_glide(bodies, (double[]){9, 9, 9}, LENGTH(bodies), 120);
}
