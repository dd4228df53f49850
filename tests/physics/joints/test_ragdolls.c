// Ragdolls: the built-in one, and described skeletons.
#include "tests/physics/joints/joints.h"
#include "tests/physics/support/cases.h"

enum { PARTS = 14, CHEST = 2, HEAD = 3, LEFT_UPPER_ARM = 4, LEFT_FOREARM = 5, LEFT_FOOT = 8 };

typedef struct TestRagdoll {
  SceneBody parts[PARTS];
  SceneJoint joints[PARTS]; // by part, from 1
} TestRagdoll;

static TestRagdoll add_ragdoll(SceneWorld *world, Vec at, const char *more) {
  const Pb(SpawnedRagdoll) *reply =
      scene_request(world, "spawn_ragdoll", "position: %s, %s", scene_yaml_at(world, at), more)
          ->spawned_ragdoll;
  TestRagdoll ragdoll = {0};
  for (size_t i = 0; i < reply->n_bodies; i++) {
    ragdoll.parts[i] = (SceneBody){world, reply->bodies[i]};
    ragdoll.joints[i] = (SceneJoint){world, i > 0 ? reply->joints[i - 1] : 0};
  }
  return ragdoll;
}

static double widest_gap(const TestRagdoll *ragdoll) {
  double gap = 0;
  for (int i = 1; i < PARTS; i++) {
    gap = fmax(gap, scene_joint_state(ragdoll->joints[i])->length);
  }
  return gap;
}

// With the left arm forward and bent, the head turned, and the rest as it stands.
static const char *raised_arm(void) {
  const char *text = "";
  for (int i = 0; i < PARTS; i++) {
    bool is_arm = i == LEFT_UPPER_ARM || i == LEFT_FOREARM;
    Rotation turn = is_arm ? rotation_about(VEC_X, -60) : rotation_about(VEC_Y, i == HEAD ? 40 : 0);
    text = scene_format("%s%s%s", text, i > 0 ? ", " : "", scene_yaml_rotation(turn));
  }
  return scene_format("pose: [%s]", text);
}

// By the lengths in the manual: the shoulder, 0.28 m to the elbow, and 0.18 m on.
static Vec raised_forearm(void) {
  return vec(0.245, 1.44 - 0.28 * 0.5 + 0.18 * 0.5, 0.46 * sin(to_radians(60)));
}

SCENE_TEST(joints, a_ragdoll_spawns_in_its_pose_with_no_part_pushing_another) {
  SceneWorld *world = scene_world(.weightless = true);
  TestRagdoll standing = add_ragdoll(world, vec(3, 0, 0), "model: ragdoll");
  TestRagdoll posed = add_ragdoll(world, VEC_ZERO, raised_arm());
  scene_step(10);
  double mass = 0;
  for (int i = 0; i < PARTS; i++) {
    mass += scene_state(standing.parts[i]).prop->mass;
    ASSERT_LT(scene_state(standing.parts[i]).speed + scene_state(posed.parts[i]).speed, 1e-3);
  }
  ASSERT_NEAR(mass, 80, 1e-3);
  ASSERT_NEAR(scene_state(standing.parts[HEAD]).position.y + 0.13, 1.8, 1e-4);
  ASSERT_VEC_NEAR(scene_state(posed.parts[LEFT_FOREARM]).position, raised_forearm(), 1e-4);
  ASSERT_NEAR(position_of(posed.joints[LEFT_FOREARM]), -to_radians(60), 1e-4);
  ASSERT_NEAR(position_of(posed.joints[HEAD]), to_radians(40), 1e-4);
}

static void assert_within_limits(const TestRagdoll *ragdoll, double slack) {
  // As the manual gives them, for the trunk and then a side: the swing, and the twist's two.
  const double limits[][3] = {{0, 0, 0},        {0.5, -0.3, 0.3}, {0.4, -0.3, 0.3},
                              {0.7, -1, 1},     {1.5, -1, 1},     {0, -2.4, 0},
                              {1.2, -0.5, 0.5}, {0, 0, 2.3},      {0, -0.4, 0.8}};
  for (int i = 1; i < PARTS; i++) {
    const double *limit = limits[i <= LEFT_FOOT ? i : i - 5];
    const Pb(JointState) *state = scene_joint_state(ragdoll->joints[i]);
    ASSERT_LT(state->swing, limit[0] + slack);
    ASSERT_NEAR(state->position, (limit[1] + limit[2]) / 2, (limit[2] - limit[1]) / 2 + slack);
  }
}

SCENE_TEST(joints, ragdolls_that_fall_in_a_heap_hold_together_and_go_to_sleep) {
  enum { MOST = 12 };
  int count = scene_is_full_run() ? MOST : 2;
  SceneWorld *world = scene_world(.sleeps = true);
  scene_floor(world, 60);
  SceneRandom random = {5};
  TestRagdoll ragdolls[MOST];
  for (int i = 0; i < count; i++) {
    int heap = i / 3;
    ragdolls[i] = add_ragdoll(world, vec(6 * heap, 2 + 3 * (i % 3), 0),
                              scene_format("velocity: [0, -19, 0], orientation: %s",
                                           scene_yaml_rotation(draw_rotation(&random))));
  }
  for (int tick = 0; tick < 40; tick++) {
    scene_step(1);
    for (int i = 0; i < count; i++) {
      // A part that strikes something stops a step or two before the rest.
      ASSERT_LT(widest_gap(&ragdolls[i]), 2 * 20 * TICK / 4);
    }
  }
  scene_step(scene_is_full_run() ? 440 : 200);
  for (int i = 0; i < count; i++) {
    ASSERT_LT(widest_gap(&ragdolls[i]), 0.002);
    assert_within_limits(&ragdolls[i], 0.02);
    for (int part = 0; part < PARTS; part++) {
      SceneState state = scene_state(ragdolls[i].parts[part]);
      ASSERT(state.asleep);
      ASSERT_GT(state.position.y, 0.04);
    }
  }
}

SCENE_TEST(joints, a_ragdoll_hangs_from_its_head_by_its_whole_weight) {
  SceneWorld *world = scene_world(.sleeps = true);
  TestRagdoll pinned = add_ragdoll(world, VEC_ZERO, "");
  SceneJoint nail = scene_joint(pinned.parts[HEAD], THE_WORLD, "ball: {friction: 10}");
  // With a frozen part in place of a joint, it is still solved by sweeps.
  TestRagdoll held = add_ragdoll(world, vec(3, 0, 0), "");
  scene_request(world, "configure_body", "body: %" PRIu64 ", frozen: true", held.parts[HEAD].id);
  scene_step(75);
  ASSERT(scene_state(pinned.parts[0]).asleep && scene_state(held.parts[0]).asleep);
  ASSERT_RELATIVE(scene_joint_state(nail)->force->y, 80 * GRAVITY, 0.005);
  ASSERT_RELATIVE(scene_joint_state(held.joints[HEAD])->force->y, -74 * GRAVITY, 0.005);
  ASSERT_LT(widest_gap(&pinned), 1e-4);
  ASSERT_LT(widest_gap(&held), 1e-3);
}

SCENE_TEST(joints, a_ragdoll_is_driven_to_a_pose_against_its_weight_and_goes_limp) {
  SceneWorld *world = scene_world(.sleeps = true);
  TestRagdoll ragdoll = add_ragdoll(world, VEC_ZERO, "");
  uint64_t root = ragdoll.parts[0].id;
  scene_request(world, "configure_body", "body: %" PRIu64 ", frozen: true", root);
  scene_request(world, "drive_ragdoll", "body: %" PRIu64 ", %s, max_torque: 200, speed: 4", root,
                raised_arm());
  scene_step(75);
  SceneState forearm = scene_state(ragdoll.parts[LEFT_FOREARM]);
  ASSERT_VEC_NEAR(forearm.position, raised_forearm(), 0.005);
  ASSERT(forearm.asleep);
  ASSERT_NEAR(position_of(ragdoll.joints[HEAD]), to_radians(40), 0.005);
  scene_request(world, "drive_ragdoll", "body: %" PRIu64, ragdoll.parts[CHEST].id);
  scene_step(30);
  ASSERT_LT(scene_state(ragdoll.parts[LEFT_FOREARM]).position.y, 1.2);
  ASSERT_NEAR(scene_state(ragdoll.parts[CHEST]).position.y, 1.39, 0.002);
}

static const char *tail_of(int links, double last_mass) {
  const char *parts = "{name: p0, prop: {shape: {box: [0.2, 0.2, 0.2]}, static: true}}";
  for (int i = 1; i <= links; i++) {
    parts =
        scene_format("%s, {name: p%d, parent: p%d, joint: {ball: {swing: 1}, anchor: [0, %g, 0]},"
                     "prop: {shape: {box: [0.1, 0.5, 0.1]}, position: [0, %g, 0], mass: %g}}",
                     parts, i, i - 1, 0.5 - 0.5 * i, 0.25 - 0.5 * i, i == links ? last_mass : 1);
  }
  return scene_format("skeleton: {parts: [%s]}", parts);
}

SCENE_TEST(joints, a_described_skeleton_is_stiff_whatever_its_depth_and_masses) {
  const int links[] = {4, 4, 12, 3};
  const double last_masses[] = {4, 20, 1, 5000};
  SceneWorld *world = scene_world();
  TestRagdoll tails[LENGTH(links)];
  for (int i = 0; i < LENGTH(links); i++) {
    tails[i] = add_ragdoll(world, vec(i, 0, 0), tail_of(links[i], last_masses[i]));
  }
  scene_step(40);
  for (int i = 0; i < LENGTH(links); i++) {
    ASSERT_VEC_NEAR(scene_state(tails[i].parts[links[i]]).position,
                    vec(i, 0.25 - 0.5 * links[i], 0), 0.002);
    ASSERT_RELATIVE(scene_joint_state(tails[i].joints[1])->force->y,
                    (links[i] - 1 + last_masses[i]) * GRAVITY, 0.01);
  }
}

// A skeleton of more joints changes how many share a workgroup.
SCENE_TEST(joints, ragdolls_repeat_to_the_bit_whatever_other_worlds_hold) {
  SceneWorld *worlds[3];
  for (int i = 0; i < 3; i++) {
    worlds[i] = scene_world();
    scene_floor(worlds[i], 20);
    TestRagdoll ragdoll = add_ragdoll(worlds[i], vec(0, 0.2, 0), "angular_velocity: [4, 1, 2]");
    scene_request(worlds[i], "drive_ragdoll", "body: %" PRIu64 ", %s, max_torque: 10",
                  ragdoll.parts[CHEST].id, raised_arm());
    add_ragdoll(worlds[i], vec(5, 3, 0), tail_of(3, 2));
  }
  const char *star = "{name: hub, prop: {shape: {sphere: {radius: 0.2}}}}";
  for (int i = 0; i < 20; i++) {
    star = scene_format("%s, {name: p%d, parent: hub, joint: {hinge: {}, anchor: [0, 0, 0]},"
                        "prop: {shape: {sphere: {radius: 0.2}}, position: [%d, 1, 0]}}",
                        star, i, i);
  }
  scene_request(worlds[2], "spawn_ragdoll", "position: %s, skeleton: {parts: [%s]}",
                scene_yaml_at(worlds[2], vec(0, 0, 5)), star);
  scene_step_world(worlds[0], 25);
  scene_step_worlds(worlds + 1, 2, 25);
  ASSERT(scene_world_hash(worlds[0]) == scene_world_hash(worlds[1]));
}

// Returns the height of the lowest centre that any of the parts has in the next ticks.
static double lowest_center(const SceneBody *parts, int count, int ticks) {
  double lowest = INFINITY;
  for (int tick = 0; tick < ticks; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(parts, count);
    for (int i = 0; i < count; i++) {
      lowest = fmin(lowest, states[i].position.y);
    }
  }
  return lowest;
}

SCENE_TEST(joints, no_part_of_a_ragdoll_is_whipped_through_a_level) {
  enum { COUNT = 64, ACROSS = 8 };
  const char *const velocities[] = {"[0, -35, 0]", "[20, -40, 0]", "[0, -20, 0]", "[0, -50, 0]"};
  SceneBody *parts = SCENE_NEW(SceneBody, COUNT * PARTS);
  for (int row = 0; row < quick_or_full(2, LENGTH(velocities)); row++) {
    SceneWorld *world = scene_world();
    scene_prop(world, scene_level(floor_mesh(80, 80, 4)), VEC_ZERO);
    SceneRandom random = {5};
    for (int i = 0; i < COUNT; i++) {
      int rank = i / ACROSS;
      const char *turn = scene_yaml_rotation(draw_rotation(&random));
      Vec at = vec(10 + 8 * (i % ACROSS), draw_between(&random, 2.5, 3.5), 10 + 8 * rank);
      TestRagdoll ragdoll = add_ragdoll(
          world, at, scene_format("velocity: %s, orientation: %s", velocities[row], turn));
      memcpy(parts + (ptrdiff_t)i * PARTS, ragdoll.parts, sizeof ragdoll.parts);
    }
    ASSERT_GT(lowest_center(parts, COUNT * PARTS, row < 2 ? 9 : 16), 0);
    scene_destroy_world(world);
  }
}

SCENE_TEST(joints, a_blow_to_one_part_drags_no_other_through_a_level) {
  SceneWorld *world = scene_world(.weightless = true);
  scene_prop(world, scene_level(floor_mesh(80, 8, 4)), VEC_ZERO);
  SceneBody parts[PARTS][PARTS];
  const char *lying = scene_yaml_rotation(rotation_about(VEC_X, -90));
  for (int i = 0; i < PARTS; i++) {
    TestRagdoll ragdoll =
        add_ragdoll(world, vec(4 + 4 * i, 0.25, 4), scene_format("orientation: %s", lying));
    memcpy(parts[i], ragdoll.parts, sizeof ragdoll.parts);
    scene_set_velocity(parts[i][i], vec(0, -60, 0), VEC_ZERO);
  }
  ASSERT_GT(lowest_center(&parts[0][0], PARTS * PARTS, 6), 0);
}
