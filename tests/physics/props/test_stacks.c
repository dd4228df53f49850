// Boxes at rest on each other.
#include "tests/physics/props/props.h"

// m. These hold for voxelized cubes too. tests/physics/accuracy has tighter bounds for exact ones.
static const double most_stack_sag = 0.0115;
static const double most_sinking = 0.0165;

SCENE_TEST(props, a_stack_of_ten_settles_and_stays) {
  enum { HEIGHT = 10, COUNT = 2 * CUBE_KINDS * HEIGHT };
  SceneBody boxes[COUNT];
  for (int stack = 0; stack < 2 * CUBE_KINDS; stack++) {
    SceneWorld *world = scene_world(.terrain = scene_terrain(16, 16, 1));
    const SceneShape *shape = unit_cube(stack / 2);
    SceneRandom random = {1};
    for (int i = 0; i < HEIGHT; i++) {
      Vec askew = draw_vec(&random, stack % 2); // every other stack is aligned
      boxes[stack * HEIGHT + i] =
          scene_prop(world, shape, vec(8 + 0.03 * askew.x, 0.5 + i, 8 + 0.03 * askew.z),
                     .orientation = rotation_about(VEC_Y, 10 * askew.y));
    }
  }
  const SceneState *start = scene_states(boxes, COUNT);
  scene_step(120);
  const SceneState *settled = scene_states(boxes, COUNT);
  for (int i = 0; i < COUNT; i++) {
    ASSERT_LT(vec_distance(settled[i].position, start[i].position), most_stack_sag);
  }
  for (int step = 0; step < (scene_is_full_run() ? 60 : 4); step++) {
    scene_step(61);
    const SceneState *states = scene_states(boxes, COUNT);
    for (int i = 0; i < COUNT; i++) {
      ASSERT_LT(vec_distance(states[i].position, settled[i].position), 0.004);
    }
  }
}

SCENE_TEST_AT_ORIGIN(props, a_pyramid_of_twenty_rows_stands) {
  enum { ROWS = 20, COUNT = ROWS * (ROWS + 1) / 2 };
  SceneWorld *world = scene_world(.terrain = scene_terrain(32, 16, 1));
  const SceneShape *shape = scene_cube(1);
  SceneBody boxes[COUNT];
  for (int row = 0, count = 0; row < ROWS; row++) {
    for (int i = 0; i < ROWS - row; i++) {
      boxes[count++] = scene_prop(world, shape, vec(4 + i + row / 2.0, 0.5 + row, 8));
    }
  }
  const SceneState *start = scene_states(boxes, COUNT);
  scene_step(scene_is_full_run() ? 1200 : 240);
  const SceneState *end = scene_states(boxes, COUNT);
  for (int i = 0; i < COUNT; i++) {
    Vec moved = vec_abs(vec_sub(end[i].position, start[i].position));
    ASSERT_LT(moved.y, 0.05);
    ASSERT_LT(moved.x, 0.02);
    ASSERT_LT(moved.z, 0.02);
    ASSERT_LT(end[i].speed, 0.005);
  }
}

SCENE_TEST(props, a_box_a_hundred_times_heavier_hardly_sinks_into_a_light_one) {
  SceneBody light[CUBE_KINDS];
  SceneBody heavy[CUBE_KINDS];
  for (int i = 0; i < CUBE_KINDS; i++) {
    SceneWorld *world = scene_world(.terrain = scene_terrain(16, 16, 1));
    light[i] = scene_prop(world, unit_cube(i), vec(8, 0.5, 8), .mass = 10);
    heavy[i] = scene_prop(world, unit_cube(i), vec(8, 1.5, 8), .mass = 1000);
  }
  scene_step(300);
  for (int tick = 0; tick < 120; tick += 10) {
    scene_step(10);
    for (int i = 0; i < CUBE_KINDS; i++) {
      ASSERT_LT(vec_distance(scene_state(heavy[i]).position, vec(8, 1.5, 8)), most_sinking);
    }
  }
  for (int i = 0; i < CUBE_KINDS; i++) {
    ASSERT_LT(vec_distance(scene_state(light[i]).position, vec(8, 0.5, 8)), most_sinking);
  }
}

SCENE_TEST_AT_ORIGIN(props, a_tray_carries_more_boxes_than_there_are_colours) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(32, 32, 1));
  SceneBody tray = scene_prop(world, scene_box(12, 0.4, 12), vec(16, 0.2, 16), .mass = 2000);
  const SceneShape *shape = scene_cube(0.5);
  SceneBody boxes[100];
  for (int i = 0; i < LENGTH(boxes); i++) {
    int row = i / 10;
    boxes[i] = scene_prop(world, shape, vec(11.5 + i % 10, 0.7, 11.5 + row), .mass = 20);
  }
  scene_step(120);
  const SceneState *states = scene_states(boxes, LENGTH(boxes));
  for (int i = 0; i < LENGTH(boxes); i++) {
    ASSERT_NEAR(states[i].position.y, 0.65, 0.005);
    ASSERT_LT(states[i].speed, 0.001);
  }
  ASSERT_LT(scene_state(tray).speed, 0.001);
}
