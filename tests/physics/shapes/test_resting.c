// Every new shape comes to rest, on every ground and on every other shape.
#include "tests/physics/shapes/solids.h"

enum { ROCK_POINTS = 32, ROCKS = 4 };

static double lowest_point(SceneState state, const Vec *points, int count) {
  double lowest = INFINITY;
  for (int i = 0; i < count; i++) {
    lowest = fmin(lowest, scene_point_of(state, points[i]).y);
  }
  return lowest;
}

static void assert_still(SceneState state) {
  ASSERT_LT(state.speed, 0.005);
  ASSERT_LT(vec_length(state.angular_velocity), 0.02);
}

SCENE_TEST(shapes, shapes_that_are_set_down_stay_where_they_are) {
  const Vec corner[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const struct {
    const SceneShape *shape;
    double height;
  } cases[] = {{scene_cylinder(0.3, 0.9), 0.45},
               {scene_cylinder(0.5, 0.02), 0.01},
               {hull_box(vec(1, 0.4, 2), vec(3, 1, 0)), -0.8},
               {scene_hull(corner, 4), 0},
               {table_shape(), 0}};
  enum { CASES = 5 };
  SceneBody bodies[GROUND_KINDS * CASES];
  for (int ground = 0; ground < GROUND_KINDS; ground++) {
    SceneWorld *world = world_with_ground(ground, 0.5, VEC_ZERO);
    for (int i = 0; i < CASES; i++) {
      bodies[ground * CASES + i] =
          scene_prop(world, cases[i].shape, vec(9, cases[i].height, 4.4 + 3.7 * i),
                     .orientation = rotation_about(VEC_Y, 10));
    }
  }
  scene_step(120);
  for (int i = 0; i < GROUND_KINDS * CASES; i++) {
    SceneState state = scene_state(bodies[i]);
    ASSERT_VEC_NEAR(state.position, vec(9, cases[i % CASES].height, 4.4 + 3.7 * (i % CASES)),
                    0.002);
    assert_still(state);
  }
}

SCENE_TEST(shapes, dropped_rocks_settle_on_the_surface) {
  SceneRandom random = {1};
  Vec points[ROCKS][ROCK_POINTS];
  const SceneShape *rocks[ROCKS];
  for (int i = 0; i < ROCKS; i++) {
    rocks[i] = hull_rock(&random, vec(0.6, 0.2, 0.4), points[i], ROCK_POINTS / (i + 1));
  }
  SceneBody bodies[GROUND_KINDS * ROCKS];
  for (int ground = 0; ground < GROUND_KINDS; ground++) {
    SceneWorld *world = world_with_ground(ground, 0.5, VEC_ZERO);
    for (int i = 0; i < ROCKS; i++) {
      bodies[ground * ROCKS + i] = scene_prop(world, rocks[i], vec(12, 1.5, 6 + 4 * i),
                                              .orientation = draw_rotation(&random));
    }
  }
  scene_step(360);
  for (int i = 0; i < GROUND_KINDS * ROCKS; i++) {
    SceneState state = scene_state(bodies[i]);
    ASSERT_NEAR(lowest_point(state, points[i % ROCKS], ROCK_POINTS / (i % ROCKS + 1)), 0, 0.002);
    assert_still(state);
  }
}

// Each is 1 m high and wide, and flat on top.
SCENE_TEST(shapes, columns_of_mixed_shapes_stand) {
  const SceneChild halves[] = {{scene_box(0.5, 1, 1), .position = {-0.25, 0, 0}},
                               {hull_box(vec(0.5, 1, 1), VEC_ZERO), .position = {0.25, 0, 0}}};
  const SceneShape *shapes[] = {scene_cylinder(0.5, 1), hull_box(vec(1, 1, 1), VEC_ZERO),
                                scene_compound(halves, 2), scene_cube(1),
                                scene_voxelized_box(1, 1, 1, 32)};
  enum { HIGH = 6, PAIRS = 3 * 5 };
  SceneWorld *world = scene_world();
  scene_floor(world, 200);
  SceneBody tops[PAIRS];
  for (int pair = 0; pair < PAIRS; pair++) {
    for (int i = 0; i < HIGH; i++) {
      tops[pair] =
          scene_prop(world, shapes[i % 2 == 0 ? pair / 5 : pair % 5], vec(3 * pair, 0.5 + i, 0),
                     .orientation = rotation_about(VEC_Y, 17 * i));
    }
  }
  scene_step(180);
  for (int pair = 0; pair < PAIRS; pair++) {
    SceneState state = scene_state(tops[pair]);
    ASSERT_VEC_NEAR(state.position, vec(3 * pair, HIGH - 0.5, 0), 0.01);
    ASSERT_LT(state.speed, 0.01);
  }
}

// Two logs are held by kerbs, and each round shape lies in the groove between them.
SCENE_TEST(shapes, round_shapes_lie_in_the_groove_between_two_logs) {
  const SceneShape *log = scene_cylinder(0.3, 2);
  const SceneShape *tops[] = {log, scene_capsule(0.3, 1.5), scene_sphere(0.3)};
  SceneWorld *world = scene_world();
  scene_floor(world, 100);
  SceneBody bodies[3];
  for (int i = 0; i < 3; i++) {
    for (int side = -1; side <= 1; side += 2) {
      scene_prop(world, log, vec(0.3 * side, 0.3, 5 * i), .orientation = LYING);
      scene_prop(world, scene_cube(1), vec(1.1 * side, 0, 5 * i), .is_static = true);
    }
    bodies[i] = scene_prop(world, tops[i], vec(0.02, 0.9, 5 * i), .orientation = LYING);
  }
  scene_step(180);
  for (int i = 0; i < 3; i++) {
    SceneState state = scene_state(bodies[i]);
    ASSERT_VEC_NEAR(state.position, vec(0, 0.3 + 0.3 * sqrt(3), 5 * i), 0.005);
    ASSERT_LT(state.speed, 0.005);
  }
}

// It tips once the slope's tangent passes its radius over half its height, in any direction.
SCENE_TEST(shapes, a_standing_cylinder_tips_at_its_angle) {
  SceneBody bodies[GROUND_KINDS][2][3];
  for (int ground = 0; ground < GROUND_KINDS; ground++) {
    for (int tips = 0; tips < 2; tips++) {
      double slope = atan(0.2 / 0.6 * (tips ? 1.1 : 0.88));
      SceneWorld *world =
          world_with_ground(ground, 0.5, vec(GRAVITY * sin(slope), -GRAVITY * cos(slope), 0));
      for (int i = 0; i < 3; i++) {
        bodies[ground][tips][i] =
            scene_prop(world, scene_cylinder(0.2, 1.2), vec(8, 0.6, 8 + 3 * i),
                       .friction = GIVEN(1), .orientation = rotation_about(VEC_Y, 22.5 * i));
      }
    }
  }
  scene_step(120);
  for (int i = 0; i < GROUND_KINDS * 3; i++) {
    ASSERT_GT(scene_uprightness(scene_state(bodies[i / 3][0][i % 3])), cos(to_radians(1)));
    ASSERT_LT(scene_uprightness(scene_state(bodies[i / 3][1][i % 3])), 0.5);
  }
}
