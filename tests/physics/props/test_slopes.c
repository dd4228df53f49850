// Single props on a plane, against the formulas of friction, rolling and bouncing.
#include "tests/physics/props/props.h"

typedef enum SlopeSurface { SLOPE_TERRAIN, SLOPE_BOX, SLOPE_MESH, SLOPE_SURFACES } SlopeSurface;

// Ground with friction 0.5 that falls towards +X, in a world of its own.
typedef struct TestSlope {
  SceneWorld *world;
  Rotation tilt;
  Vec start; // on the surface
} TestSlope;

static Vec above(TestSlope slope, double height) {
  return vec_add_scaled(slope.start, vec_rotate(slope.tilt, VEC_Y), height);
}

static TestSlope create_slope(int surface, double degrees) {
  double gradient = tan(to_radians(degrees));
  TestSlope slope = {.tilt = rotation_about(VEC_Z, -degrees), .start = {8, -8 * gradient, 8}};
  if (surface == SLOPE_TERRAIN) {
    SceneTerrain *terrain = scene_terrain(48, 16, 1);
    SCENE_SET_HEIGHTS(terrain, -x * gradient);
    terrain->friction = 0.5f;
    slope.world = scene_world(.terrain = terrain);
  } else {
    slope.world = scene_world();
    scene_prop(slope.world,
               surface == SLOPE_BOX ? scene_box(24, 2, 8) : scene_voxelized_box(24, 2, 8, 64),
               above(slope, -1), .orientation = slope.tilt, .is_static = true);
  }
  return slope;
}

// The speed that each body gains in one second, after half a second to settle.
static const double *measure_accelerations(const SceneBody *bodies, int count) {
  scene_step(30);
  const SceneState *before = scene_states(bodies, count);
  scene_step(60);
  double *accelerations = SCENE_NEW(double, count);
  for (int i = 0; i < count; i++) {
    accelerations[i] = scene_state(bodies[i]).speed - before[i].speed;
  }
  return accelerations;
}

SCENE_TEST(props, a_box_holds_on_a_slope_within_its_friction) {
  SceneBody boxes[SLOPE_SURFACES * CUBE_KINDS];
  for (int i = 0; i < LENGTH(boxes); i++) {
    TestSlope slope = create_slope(i / CUBE_KINDS, 25.5); // its tangent is 0.477
    boxes[i] = scene_prop(slope.world, unit_cube(i % CUBE_KINDS), above(slope, 0.5),
                          .orientation = slope.tilt);
  }
  scene_step(30);
  const SceneState *settled = scene_states(boxes, LENGTH(boxes));
  scene_step(180);
  for (int i = 0; i < LENGTH(boxes); i++) {
    ASSERT_LT(vec_distance(scene_state(boxes[i]).position, settled[i].position), 0.001);
  }
}

SCENE_TEST_AT_ORIGIN(props, a_box_slides_down_a_steeper_slope) {
  const double degrees[] = {30, 20};
  const double frictions[] = {0.5, 0.08};
  SceneBody boxes[SLOPE_SURFACES * CUBE_KINDS * 2];
  for (int i = 0; i < LENGTH(boxes); i++) {
    TestSlope slope = create_slope(i / 2 / CUBE_KINDS, degrees[i % 2]);
    boxes[i] = scene_prop(slope.world, unit_cube(i / 2 % CUBE_KINDS), above(slope, 0.5),
                          .orientation = slope.tilt, .friction = GIVEN(frictions[i % 2]));
  }
  const double *accelerations = measure_accelerations(boxes, LENGTH(boxes));
  for (int i = 0; i < LENGTH(boxes); i++) {
    double angle = to_radians(degrees[i % 2]);
    double friction = sqrt(0.5 * frictions[i % 2]);
    ASSERT_RELATIVE(accelerations[i], GRAVITY * (sin(angle) - friction * cos(angle)), 0.03);
  }
}

SCENE_TEST(props, a_sphere_rolls_down_a_slope) {
  SceneBody balls[SLOPE_SURFACES];
  for (int i = 0; i < LENGTH(balls); i++) {
    TestSlope slope = create_slope(i, 20);
    balls[i] =
        scene_prop(slope.world, scene_sphere(0.4), above(slope, 0.4), .orientation = slope.tilt);
  }
  const double *accelerations = measure_accelerations(balls, LENGTH(balls));
  for (int i = 0; i < LENGTH(balls); i++) {
    SceneState state = scene_state(balls[i]);
    ASSERT_RELATIVE(accelerations[i], 5.0 / 7 * GRAVITY * sin(to_radians(20)), 0.01);
    ASSERT_RELATIVE(-state.angular_velocity.z * 0.4, state.speed, 0.01);
  }
}

SCENE_TEST_AT_ORIGIN(props, a_capsule_rolls_on_its_side) {
  const SceneShape *shape = scene_capsule(0.3, 2);
  SceneBody capsules[SLOPE_SURFACES];
  for (int i = 0; i < LENGTH(capsules); i++) {
    TestSlope slope = create_slope(i, 10);
    capsules[i] =
        scene_prop(slope.world, shape, above(slope, 0.3), .orientation = rotation_about(VEC_X, 90));
  }
  const double *accelerations = measure_accelerations(capsules, LENGTH(capsules));
  double expected =
      GRAVITY * sin(to_radians(10)) / (1 + shape->inertia[1].y / shape->volume / squared(0.3));
  for (int i = 0; i < LENGTH(capsules); i++) {
    ASSERT_RELATIVE(accelerations[i], expected, 0.02);
  }
}

SCENE_TEST_AT_ORIGIN(props, a_sphere_rebounds_to_the_square_of_its_restitution) {
  const double heights[] = {0.5, 1, 2.03, 10};
  SceneBody balls[LENGTH(heights)][SLOPE_SURFACES];
  for (int i = 0; i < LENGTH(heights); i++) {
    for (int surface = 0; surface < SLOPE_SURFACES; surface++) {
      TestSlope slope = create_slope(surface, 0);
      balls[i][surface] = scene_prop(slope.world, scene_sphere(0.25),
                                     above(slope, 0.25 + heights[i]), .restitution = 0.9);
    }
  }
  for (int i = 0, tick = 0; i < LENGTH(heights); i++) {
    int after_bounce = (int)ceil(sqrt(2 * heights[i] / GRAVITY) / TICK) + 5;
    scene_step(after_bounce - tick);
    tick = after_bounce;
    for (int surface = 0; surface < SLOPE_SURFACES; surface++) {
      SceneState state = scene_state(balls[i][surface]);
      ASSERT_GT(state.velocity.y, 0);
      ASSERT_RELATIVE(apex_height(state) - 0.25, 0.81 * heights[i], 0.05);
      scene_destroy_world(balls[i][surface].world);
    }
  }
}
