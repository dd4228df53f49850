// Joints hold their bodies, against the formulas of statics and of pendulums.
#include "tests/physics/joints/joints.h"

SCENE_TEST(joints, a_pendulum_has_the_period_of_the_formula) {
  enum { BALL, HINGE, ROD, ROPE, PENDULUMS };
  const char *const joints[] = {"ball: {}, anchor", "hinge: {axis: [0, 0, 1]}, anchor",
                                "distance: {}, other_anchor",
                                "distance: {min_length: 0}, other_anchor"};
  const double length = 1;
  const double radius = 0.2;
  const double angle = to_radians(10);
  const Vec start = {length * sin(angle), -length * cos(angle), 0};
  int ticks = scene_is_full_run() ? 600 : 160;
  SceneBody bobs[PENDULUMS];
  double *paths[PENDULUMS];
  SceneWorld *world = scene_world();
  for (int i = 0; i < PENDULUMS; i++) {
    bobs[i] = scene_prop(world, scene_sphere(radius), start, .mass = 5, APART);
    scene_joint(bobs[i], THE_WORLD, "%s: %s", joints[i], scene_yaml_at(world, VEC_ZERO));
    paths[i] = SCENE_NEW(double, ticks);
  }
  for (int tick = 0; tick < ticks; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(bobs, PENDULUMS);
    for (int i = 0; i < PENDULUMS; i++) {
      paths[i][tick] = states[i].position.x;
      ASSERT_NEAR(vec_length(states[i].position), length, 0.001);
    }
  }
  for (int i = 0; i < PENDULUMS; i++) {
    // The bob turns with a ball joint or a hinge, and not on a rod through its centre.
    double arm = length + (i == BALL || i == HINGE ? 0.4 * squared(radius) / length : 0);
    ASSERT_RELATIVE(period_of(paths[i], ticks),
                    2 * M_PI * sqrt(arm / GRAVITY) * (1 + squared(angle) / 16), 0.003);
    double last_swing = 0;
    for (int tick = ticks - 130; tick < ticks; tick++) {
      last_swing = fmax(last_swing, paths[i][tick]);
    }
    ASSERT_GT(last_swing, 0.98 * start.x);
  }
}

SCENE_TEST_AT_ORIGIN(joints, a_chain_of_twenty_links_hardly_stretches) {
  enum { LINKS = 20 };
  const double link = 0.5;
  const Vec directions[] = {{0, -1, 0}, {1, 0, 0}, {0, -1, 0}};
  const double last_masses[] = {1, 1, 50};
  SceneJoint joints[LENGTH(directions)][LINKS];
  for (int chain = 0; chain < LENGTH(joints); chain++) {
    SceneWorld *world = scene_world();
    Vec along = vec_scale(directions[chain], link);
    SceneBody previous = THE_WORLD;
    for (int i = 0; i < LINKS; i++) {
      SceneBody body = scene_prop(world, scene_capsule(0.05, link), vec_scale(along, i + 0.5),
                                  .orientation = rotation_about(VEC_Z, 90 * directions[chain].x),
                                  .mass = i == LINKS - 1 ? last_masses[chain] : 1);
      joints[chain][i] = scene_joint(body, previous, "ball: {}, anchor: %s",
                                     scene_yaml_at(world, vec_scale(along, i)));
      previous = body;
    }
  }
  for (int step = 0; step < (scene_is_full_run() ? 60 : 18); step++) {
    scene_step(10);
    for (int chain = 0; chain < LENGTH(joints); chain++) {
      double gaps = 0;
      for (int i = 0; i < LINKS; i++) {
        gaps += scene_joint_state(joints[chain][i])->length;
      }
      ASSERT_LT(gaps, 0.02 * LINKS * link);
    }
  }
  for (int chain = 0; chain < LENGTH(joints); chain++) {
    if (directions[chain].y != 0) {
      ASSERT_RELATIVE(scene_joint_state(joints[chain][0])->force->y,
                      (LINKS - 1 + last_masses[chain]) * GRAVITY, 0.05);
    }
  }
}

enum { TRAIN_JOINTS = 2 * JOINT_KINDS, TRAIN_BODIES = TRAIN_JOINTS + 1 };

// Random boxes in a row, joined by each kind of joint in turn.
typedef struct JointedTrain {
  SceneBody bodies[TRAIN_BODIES];
  double masses[TRAIN_BODIES];
  SceneJoint joints[TRAIN_JOINTS];
} JointedTrain;

typedef struct TrainInvariants {
  Vec momentum;
  Vec welded_axes[3]; // those of the second body, in the frame of the first
  double lengths[TRAIN_JOINTS];
} TrainInvariants;

static JointedTrain create_train(int seed) {
  SceneWorld *world = scene_world(.weightless = true);
  SceneRandom random = {(uint64_t)seed};
  JointedTrain train;
  for (int i = 0; i < TRAIN_BODIES; i++) {
    Vec size = draw_in_box(&random, vec(0.3, 0.3, 0.3), vec(0.9, 0.9, 0.9));
    SceneBodyDef def = {.position =
                            draw_in_box(&random, vec(1.2 * i, -0.3, -0.3), vec(1.2 * i, 0.3, 0.3))};
    def.orientation = draw_rotation(&random);
    def.velocity = draw_normal_vec(&random);
    def.angular_velocity = draw_normal_vec(&random);
    def.mass = train.masses[i] = draw_between(&random, 1, 10);
    train.bodies[i] = scene_spawn_prop(world, scene_box(size.x, size.y, size.z), def);
  }
  for (int i = 0; i < TRAIN_JOINTS; i++) {
    int kind = i % JOINT_KINDS;
    const char *axis = kind == KIND_HINGE
                           ? scene_format("axis: %s", scene_yaml_vec(draw_normal_vec(&random)))
                           : "";
    train.joints[i] =
        scene_joint(train.bodies[i], train.bodies[i + 1], "%s: {%s}, anchor: %s",
                    joint_kind_name(kind), axis, scene_yaml_at(world, vec(1.2 * i + 0.6, 0, 0)));
  }
  return train;
}

static TrainInvariants measure(const JointedTrain *train) {
  const SceneState *states = scene_states(train->bodies, TRAIN_BODIES);
  TrainInvariants measured = {.welded_axes = {VEC_X, VEC_Y, VEC_Z}};
  for (int i = 0; i < TRAIN_BODIES; i++) {
    measured.momentum = vec_add_scaled(measured.momentum, states[i].velocity, train->masses[i]);
  }
  for (int i = 0; i < 3; i++) {
    measured.welded_axes[i] = vec_unrotate(
        states[0].orientation, vec_rotate(states[1].orientation, measured.welded_axes[i]));
  }
  for (int i = 0; i < TRAIN_JOINTS; i++) {
    measured.lengths[i] = scene_joint_state(train->joints[i])->length;
  }
  return measured;
}

SCENE_TEST(joints, jointed_bodies_keep_their_momentum_and_their_anchors) {
  JointedTrain trains[12];
  TrainInvariants before[LENGTH(trains)];
  int count = scene_is_full_run() ? LENGTH(trains) : 1;
  for (int i = 0; i < count; i++) {
    trains[i] = create_train(i);
    before[i] = measure(&trains[i]);
  }
  scene_step(120);
  for (int i = 0; i < count; i++) {
    TrainInvariants after = measure(&trains[i]);
    ASSERT_VEC_NEAR(after.momentum, before[i].momentum, 0.002);
    for (int axis = 0; axis < 3; axis++) {
      ASSERT_VEC_NEAR(after.welded_axes[axis], before[i].welded_axes[axis], 0.002);
    }
    for (int joint = 0; joint < TRAIN_JOINTS; joint++) {
      ASSERT_NEAR(after.lengths[joint], before[i].lengths[joint], 0.002);
    }
  }
}

SCENE_TEST(joints, a_car_tows_a_trailer) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(32, 128, 1));
  scene_define_vehicle(world, "trailer",
                       "mass: 600, suspension: {stiffness: 18000, damping: 1600},"
                       "wheels: [{position: [-0.8, -0.25, -0.5]}, {position: [-0.8, -0.25, 0.5]},"
                       "{position: [0.8, -0.25, -0.5]}, {position: [0.8, -0.25, 0.5]}]");
  SceneBody alone = scene_car(world, vec(8, 0, 20), .on_ground = true);
  SceneBody car = scene_car(world, vec(24, 0, 20), .on_ground = true);
  SceneBody trailer = scene_vehicle(world, "trailer", vec(24, 0, 15), .on_ground = true);
  SceneJoint hitch = scene_joint(car, trailer, "ball: {}, anchor: [0, -0.3, -2.5], local: true");
  scene_step(30);
  scene_control(alone, .throttle = 0.4);
  scene_control(car, .throttle = 0.4);
  scene_step(120);
  SceneState towing = scene_state(car);
  double lost_to_rolling = 0.012 * GRAVITY * 2;
  ASSERT_RELATIVE(towing.speed + lost_to_rolling,
                  (scene_state(alone).speed + lost_to_rolling) * 2 / 3, 0.02);
  ASSERT_VEC_NEAR(scene_state(trailer).position, vec(24, CAR_RIDE_HEIGHT, towing.position.z - 5),
                  0.05);
  ASSERT_LT(scene_joint_state(hitch)->length, 0.001);
}

SCENE_TEST(joints, a_gate_that_holds_does_not_throw_a_car_back) {
  const double masses[] = {20, 200};
  SceneBody cars[2];
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = scene_world(.terrain = scene_terrain(32, 32, 1));
    scene_joint(scene_prop(world, scene_box(3, 2, 0.3), vec(11, 1.1, 20), .mass = masses[i]),
                THE_WORLD, "fixed: {}");
    cars[i] = scene_car(world, vec(11, 0, 17.5), .on_ground = true, .velocity = {0, 0, 10});
  }
  scene_step(30);
  for (int i = 0; i < 2; i++) {
    ASSERT_GT(scene_state(cars[i]).velocity.z, -2);
    ASSERT_LT(scene_state(cars[i]).velocity.z, 0.01);
  }
}

SCENE_TEST_AT_ORIGIN(joints, a_rope_beside_a_light_chain_carries_a_wrecking_ball) {
  SceneWorld *world = scene_world();
  SceneBody previous = THE_WORLD;
  for (int i = 0; i < 10; i++) {
    SceneBody link =
        scene_prop(world, scene_box(0.5, 0.1, 0.1), vec(0.25 + 0.5 * i, 0, 0), .mass = 5);
    scene_joint(link, previous, "ball: {}, anchor: [%g, 0, 0]", 0.5 * i);
    previous = link;
  }
  SceneBody ball = scene_prop(world, scene_sphere(0.4), vec(5.4, 0, 0), .mass = 2000);
  scene_joint(ball, previous, "ball: {}, anchor: [5, 0, 0]");
  scene_joint(ball, THE_WORLD, "distance: {min_length: 0}, other_anchor: [0, 0, 0]");
  double top_speed = 0;
  for (int tick = 0; tick < 120; tick += 2) {
    scene_step(2);
    SceneState state = scene_state(ball);
    ASSERT_LT(vec_length(state.position), 5.4 * 1.002);
    top_speed = fmax(top_speed, state.speed);
  }
  ASSERT_RELATIVE(top_speed, sqrt(2 * GRAVITY * 5.4), 0.02);
}

SCENE_TEST(joints, jointed_bodies_collide_only_if_asked) {
  SceneWorld *world = scene_world(.weightless = true);
  SceneJoint ropes[2];
  for (int i = 0; i < 2; i++) {
    SceneBody one = scene_prop(world, scene_sphere(0.5), vec(0, 0, 5 * i));
    SceneBody other = scene_prop(world, scene_sphere(0.5), vec(0.5, 0, 5 * i));
    ropes[i] = scene_joint(one, other, "distance: {min_length: 0, max_length: 1.5}, collide: %s",
                           i == 0 ? "false" : "true");
  }
  scene_step(60);
  ASSERT_NEAR(scene_joint_state(ropes[0])->length, 0.5, 0.01);
  ASSERT_NEAR(scene_joint_state(ropes[1])->length, 1, 0.01);
}
