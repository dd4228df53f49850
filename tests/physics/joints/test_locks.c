// Bodies with locked axes.
#include "tests/physics/joints/joints.h"

static void lock(SceneBody body, const char *linear, const char *angular) {
  scene_request(body.world, "configure_body",
                "body: %" PRIu64 ", locks: {linear: '%s', angular: '%s'}", body.id, linear,
                angular);
}

static void assert_in_plane(SceneState state, double z) {
  ASSERT(state.position.z == z && state.velocity.z == 0);
  ASSERT(state.orientation.x == 0 && state.orientation.y == 0);
  ASSERT(state.angular_velocity.x == 0 && state.angular_velocity.y == 0);
}

SCENE_TEST(joints, bodies_that_are_locked_in_a_plane_stay_exactly_in_it) {
  enum { BODIES = 9 };
  SceneWorld *world = scene_world();
  scene_prop(world, scene_box(40, 1, 10), vec(0, -0.5, 0), .is_static = true,
             .orientation = rotation_about(VEC_X, 20));
  const SceneShape *shapes[] = {scene_box(0.8, 0.5, 0.6), scene_sphere(0.4), scene_capsule(0.2, 1)};
  SceneRandom random = {1};
  SceneBody bodies[BODIES];
  for (int i = 0; i < BODIES; i++) {
    SceneBodyDef def = {.position = {0.2 * (i % 3), 1 + 1.1 * i, 0.125 * (i % 2)}};
    def.velocity = draw_vec(&random, 1);
    def.angular_velocity = draw_vec(&random, 3);
    bodies[i] = scene_spawn_prop(world, shapes[i % 3], def);
    lock(bodies[i], "z", "xy");
  }
  const SceneState *starts = scene_states(bodies, BODIES);
  scene_step(70);
  scene_request(world, "explode", "position: %s, radius: 10, speed: 4",
                scene_yaml_at(world, vec(0, 0, 2)));
  for (int step = 0; step < 4; step++) {
    const SceneState *states = scene_states(bodies, BODIES);
    for (int i = 0; i < BODIES; i++) {
      assert_in_plane(states[i], starts[i].position.z);
      ASSERT_GT(states[i].position.y, 0.15);
    }
    scene_step(15);
  }
}

SCENE_TEST(joints, a_body_turns_about_its_one_free_axis_with_its_inertia_about_that_axis) {
  SceneWorld *world = scene_world();
  Rotation tilt = rotation_about(vec(1, 2, 0.5), 50);
  SceneBody box =
      scene_prop(world, scene_box(0.2, 1, 2), VEC_ZERO, .mass = 12, .orientation = tilt);
  lock(box, "xyz", "xy");
  scene_request(world, "set_force", "body: %" PRIu64 ", torque: [5, -3, 4], ticks: 30", box.id);
  Vec start = scene_state(box).position;
  Vec axis = vec_unrotate(tilt, VEC_Z);
  double inertia = vec_dot(vec_mul(axis, axis), vec(5, 4.04, 1.04));
  scene_step(60);
  SceneState state = scene_state(box);
  ASSERT_VEC_NEAR(state.angular_velocity, vec(0, 0, 2 / inertia), 1e-3);
  ASSERT_VEC_NEAR(vec_unrotate(state.orientation, VEC_Z), axis, 1e-5);
  ASSERT_VEC_NEAR(state.position, start, 0);
  lock(box, "", "");
  scene_step(30);
  ASSERT_RELATIVE(scene_state(box).velocity.y, -GRAVITY / 2, 1e-4);
}

SCENE_TEST(joints, a_body_that_cannot_turn_lands_on_its_corner_and_stays_there) {
  SceneWorld *world = scene_world();
  scene_floor(world, 10);
  Rotation tilt = rotation_about(VEC_Z, 25);
  SceneBody box =
      scene_prop(world, scene_cube(1), vec(0, 2, 0), .orientation = tilt, .velocity = {0, -30, 0});
  lock(box, "", "xyz");
  Rotation start = scene_state(box).orientation;
  double height = (cos(to_radians(25)) + sin(to_radians(25))) / 2;
  for (int tick = 0; tick < 30; tick++) {
    scene_step(1);
    ASSERT_GT(scene_state(box).position.y, height - 0.005);
  }
  ASSERT_VEC_NEAR(scene_state(box).position, vec(0, height, 0), 0.002);
  ASSERT_ROTATION_NEAR(scene_state(box).orientation, start, 0);
}

// The cart moves against the bob, which shortens the period by the root of their masses' ratio.
SCENE_TEST(joints, a_heavy_pendulum_on_a_cart_that_is_locked_to_a_line_has_its_period) {
  enum { TICKS = 90 };
  SceneWorld *world = scene_world();
  SceneBody cart = scene_prop(world, scene_cube(0.2), VEC_ZERO, .mass = 10);
  SceneBody bob = scene_prop(world, scene_sphere(0.02), vec(sin(0.01), -cos(0.01), 0), .mass = 90);
  lock(cart, "yz", "xyz");
  lock(bob, "z", "xy");
  SceneJoint hinge = scene_joint(bob, cart, "hinge: {axis: [0, 0, 1]}, anchor: %s",
                                 scene_yaml_at(world, VEC_ZERO));
  double swings[TICKS];
  for (int tick = 0; tick < TICKS; tick++) {
    scene_step(1);
    swings[tick] = position_of(hinge) + 0.01;
  }
  ASSERT_RELATIVE(period_of(swings, TICKS), 2 * M_PI * sqrt(0.1 / GRAVITY), 0.005);
  ASSERT_VEC_NEAR(scene_read_vec(scene_joint_state(hinge)->force), vec(0, 90 * GRAVITY, 0), 10);
  ASSERT_LT(scene_joint_state(hinge)->length, 1e-4);
}

SCENE_TEST(joints, locked_vehicles_drive_on_in_their_plane_however_they_steer) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(32, 64, 1));
  const char *const models[] = {"car", "hover"};
  SceneBody cars[2];
  for (int i = 0; i < 2; i++) {
    cars[i] =
        (SceneBody){world, scene_request(world, "spawn_vehicle",
                                         "model: %s, position: %s, on_ground: true, "
                                         "locks: {linear: x, angular: yz}",
                                         models[i], scene_yaml_at(world, vec(8 + 16 * i, 0, 8)))
                               ->spawned->body};
    scene_control(cars[i], .throttle = 1, .steer = 0.1, .strafe = 1);
  }
  const SceneState *starts = scene_states(cars, 2);
  scene_step(60);
  for (int i = 0; i < 2; i++) {
    SceneState state = scene_state(cars[i]);
    ASSERT(state.position.x == starts[i].position.x && state.orientation.y == 0 &&
           state.orientation.z == 0);
    ASSERT_GT(state.velocity.z, 2);
  }
}
