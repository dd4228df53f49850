// A joint breaks at its force or torque, and says so.
#include "tests/physics/joints/joints.h"

static const Pb(JointBroken) * next_break(const SceneWorld *world) {
  const Pb(Event) *event = scene_next_event_of(world, PB(EVENT__KIND_JOINT_BROKEN));
  return event != NULL ? event->joint_broken : NULL;
}

SCENE_TEST(joints, a_joint_breaks_at_its_force) {
  enum { LIGHT, HEAVY };
  const double masses[] = {[LIGHT] = 95, [HEAVY] = 105};
  SceneBody weights[JOINT_KINDS][2];
  SceneJoint joints[JOINT_KINDS][2];
  for (int kind = 0; kind < JOINT_KINDS; kind++) {
    SceneWorld *world = scene_world(.name = joint_kind_name(kind));
    for (int i = 0; i < 2; i++) {
      weights[kind][i] = scene_prop(world, scene_cube(0.5), vec(2 * i, -1, 0), .mass = masses[i]);
      joints[kind][i] = scene_joint(
          weights[kind][i], THE_WORLD, "%s: {}, break_force: %g, tag: 7, %s: %s",
          joint_kind_name(kind), 100 * GRAVITY, kind == KIND_DISTANCE ? "other_anchor" : "anchor",
          scene_yaml_at(world, vec(2 * i, 0, 0)));
    }
  }
  scene_step(30);
  for (int kind = 0; kind < JOINT_KINDS; kind++) {
    SceneJoint overloaded = joints[kind][HEAVY];
    ASSERT_RELATIVE(scene_state(weights[kind][HEAVY]).velocity.y, -GRAVITY / 2, 0.02);
    ASSERT_RELATIVE(scene_joint_state(joints[kind][LIGHT])->force->y, 95 * GRAVITY, 0.01);
    const Pb(JointBroken) *broken = next_break(overloaded.world);
    ASSERT(broken != NULL && next_break(overloaded.world) == NULL);
    ASSERT(broken->joint == overloaded.id && broken->body == weights[kind][HEAVY].id);
    ASSERT(broken->other == 0 && broken->tag == 7);
    const Pb(Error) *error =
        scene_refusal(overloaded.world, "get_joints", "joints: [%u]", overloaded.id);
    ASSERT(strstr(error->message, "any more") != NULL);
  }
}

SCENE_TEST(joints, a_beam_holds_level_until_its_torque_breaks_it) {
  SceneWorld *world = scene_world();
  const double strengths[] = {1.05, 0.95};
  SceneBody beams[2];
  SceneJoint joints[2];
  for (int i = 0; i < 2; i++) {
    beams[i] = scene_prop(world, scene_box(4, 0.2, 0.2), vec(2, 0, 2 * i), .mass = 50);
    joints[i] = scene_joint(beams[i], THE_WORLD, "fixed: {}, anchor: %s, break_torque: %g",
                            scene_yaml_at(world, vec(0, 0, 2 * i)), 100 * GRAVITY * strengths[i]);
  }
  scene_step(60);
  const Pb(JointBroken) *broken = next_break(world);
  ASSERT(broken != NULL && broken->joint == joints[1].id && next_break(world) == NULL);
  ASSERT_VEC_NEAR(scene_state(beams[0]).position, vec(2, 0, 0), 0.001);
  ASSERT_VEC_NEAR(scene_read_vec(scene_joint_state(joints[0])->torque), vec(0, 0, 100 * GRAVITY),
                  10);
}

static void assert_wall_stands_until_a_car_breaks_through(int columns) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(40, 64, 1), .sleeps = true);
  int count = 5 * columns;
  SceneBody *bricks = SCENE_NEW(SceneBody, count);
  for (int i = 0; i < count; i++) {
    int row = i / columns;
    bricks[i] = scene_prop(world, scene_box(1, 0.5, 0.4),
                           vec(4 + i % columns, 0.25 + 0.5 * row, 16), .mass = 20);
  }
  const char *const mortar = "fixed: {}, break_force: 8000, break_torque: 4000";
  for (int i = 0; i < count; i++) {
    scene_joint(bricks[i], i >= columns ? bricks[i - columns] : THE_WORLD, "%s", mortar);
    if (i % columns > 0) {
      scene_joint(bricks[i], bricks[i - 1], "%s", mortar);
    }
  }
  uint32_t joint_count = scene_world_info(world)->joint_count;
  const SceneState *start = scene_states(bricks, count);
  scene_step(45);
  const SceneState *states = scene_states(bricks, count);
  for (int i = 0; i < count; i++) {
    ASSERT_VEC_NEAR(states[i].position, start[i].position, 0.002);
    ASSERT(states[i].asleep);
  }
  ASSERT(next_break(world) == NULL);

  SceneBody car = scene_car(world, vec(8, 0, 10), .on_ground = true, .velocity = {0, 0, 20});
  scene_step(45);
  ASSERT_GT(scene_state(car).position.z, 20);
  uint32_t breaks = 0;
  while (next_break(world) != NULL) {
    breaks++;
  }
  ASSERT(breaks >= 6 && breaks < joint_count);
}

// The two sizes of island are solved by workgroups of different sizes.
SCENE_TEST_AT_ORIGIN(joints, a_small_wall_stands_and_sleeps_until_a_car_breaks_through) {
  assert_wall_stands_until_a_car_breaks_through(9);
}

SCENE_TEST_AT_ORIGIN(joints, a_large_wall_stands_and_sleeps_until_a_car_breaks_through) {
  assert_wall_stands_until_a_car_breaks_through(16);
}
