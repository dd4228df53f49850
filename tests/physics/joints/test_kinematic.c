// Bodies that keep their velocities, and what they carry and push.
#include "tests/support/scene.h"

typedef enum PlatformKind { PLATFORM_BOX, PLATFORM_LEVEL, PLATFORM_MESH } PlatformKind;
enum { RIDERS = 4 };

// A platform 16 m a side with its top at height 0, and after it the bodies that stand on it.
static SceneBody *loaded_platform(PlatformKind kind, bool sleeps) {
  SceneWorld *world = scene_world(.sleeps = sleeps);
  const SceneShape *shape =
      kind == PLATFORM_BOX ? scene_box(16, 2, 16)
      : kind == PLATFORM_MESH
          ? scene_voxelized_box(16, 2, 16, 64)
          : scene_level(scene_mesh_transform(scene_mesh_sheet(16, 16, 4, 0.2), 1, vec(-8, 0, -8)));
  SceneBody *bodies = SCENE_NEW(SceneBody, 1 + RIDERS);
  bodies[0] = scene_prop(world, shape, vec(0, kind == PLATFORM_LEVEL ? 0 : -1, 0),
                         .is_kinematic = true, .friction = GIVEN(1));
  bodies[1] = scene_car(world, vec(-4, CAR_RIDE_HEIGHT, 0));
  scene_control(bodies[1], .brake = 1);
  bodies[2] = scene_prop(world, scene_cube(1), vec(0, 0.5, 4));
  bodies[3] = scene_prop(world, scene_voxelized_box(1, 1, 1, 32), vec(0, 0.5, -4));
  bodies[4] = scene_vehicle(world, "hover", vec(4, 1.5, 0));
  return bodies;
}

SCENE_TEST(joints, a_kinematic_lift_wakes_and_carries_every_kind_of_body) {
  const Vec velocity = {0.6, 0.5, -0.8};
  SceneBody *lifts[3];
  const SceneState *starts[3];
  for (int i = 0; i < LENGTH(lifts); i++) {
    lifts[i] = loaded_platform((PlatformKind)i, true);
  }
  scene_step(150);
  for (int i = 0; i < LENGTH(lifts); i++) {
    for (int rider = 1; rider <= RIDERS; rider++) {
      ASSERT(scene_state(lifts[i][rider]).asleep);
    }
    scene_set_velocity(lifts[i][0], velocity, VEC_ZERO);
  }
  scene_step(90);
  for (int i = 0; i < LENGTH(lifts); i++) {
    starts[i] = scene_states(lifts[i], 1 + RIDERS);
  }
  scene_step(60);
  for (int i = 0; i < LENGTH(lifts); i++) {
    for (int j = 0; j <= RIDERS; j++) {
      Vec moved = vec_sub(scene_state(lifts[i][j]).position, starts[i][j].position);
      ASSERT_VEC_NEAR(moved, velocity, 0.01);
    }
    ASSERT_VEC_RELATIVE(scene_state(lifts[i][0]).velocity, velocity, 1e-6);
  }
}

SCENE_TEST(joints, a_kinematic_turntable_turns_what_stands_on_it) {
  SceneBody *tables[] = {loaded_platform(PLATFORM_BOX, false),
                         loaded_platform(PLATFORM_LEVEL, false)};
  const SceneState *starts[2];
  scene_step(10);
  for (int i = 0; i < LENGTH(tables); i++) {
    scene_set_velocity(tables[i][0], VEC_ZERO, vec(0, 0.3, 0));
  }
  scene_step(90);
  for (int i = 0; i < LENGTH(tables); i++) {
    starts[i] = scene_states(tables[i], 1 + RIDERS);
  }
  scene_step(60);
  for (int i = 0; i < LENGTH(tables); i++) {
    for (int rider = 1; rider <= RIDERS; rider++) {
      Vec from = starts[i][rider].position;
      Vec to = scene_state(tables[i][rider]).position;
      ASSERT_NEAR(remainder(atan2(to.x, to.z) - atan2(from.x, from.z), 2 * M_PI), 0.3, 0.01);
    }
    ASSERT_ROTATION_NEAR(scene_state(tables[i][0]).orientation,
                         rotation_about(VEC_Y, to_degrees(0.75)), 1e-4);
  }
}

SCENE_TEST(joints, a_kinematic_bat_sends_a_ball_off_at_twice_its_speed_and_feels_nothing) {
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody bat = scene_prop(world, scene_cube(2), VEC_ZERO, .is_kinematic = true,
                             .velocity = {20, 0, 0}, .restitution = 1);
  SceneBody ball = scene_prop(world, scene_sphere(0.5), vec(4.1, 0, 0), .mass = 1e6);
  scene_step(30);
  ASSERT_VEC_NEAR(scene_state(ball).velocity, vec(40, 0, 0), 0.2);
  ASSERT_VEC_NEAR(scene_state(bat).position, vec(10, 0, 0), 1e-4);
}
