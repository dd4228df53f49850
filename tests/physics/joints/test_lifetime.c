// When a joint begins and ends.
#include "tests/physics/joints/joints.h"

SCENE_TEST_AT_ORIGIN(joints, a_body_can_be_replaced_with_its_joint_at_the_quota) {
  SceneWorld *world = scene_world(.yaml = "quota: {bodies: 1, joints: 1}");
  SceneBody old = scene_prop(world, scene_cube(1), VEC_ZERO);
  SceneJoint joint = scene_joint(old, THE_WORLD, "hinge: {}");
  const Pb(BatchResult) *result = scene_request(world, "batch",
                                                "commands: [{remove_body: {body: %" PRIu64
                                                "}}, {spawn_prop: {shape: {box: [1, 1, 1]}}},"
                                                "{add_joint: {body: 1, ball: {}}}]",
                                                old.id)
                                      ->batch;
  ASSERT(result->n_joints == 1 && result->joints[0] == joint.id + 1);
}

SCENE_TEST(joints, a_joint_follows_a_kinematic_body_and_ends_with_it) {
  SceneWorld *world = scene_world(.sleeps = true);
  SceneBody crane = scene_prop(world, scene_cube(1), VEC_ZERO, .is_kinematic = true);
  SceneBody load = scene_prop(world, scene_cube(0.5), vec(2, 0, 0));
  SceneJoint joint = scene_joint(load, crane, "fixed: {}");
  scene_step(40);
  ASSERT(scene_state(load).asleep);
  scene_set_velocity(crane, VEC_Y, vec(0, M_PI / 2, 0));
  scene_step(60);
  ASSERT_VEC_NEAR(scene_state(load).position, vec(0, 1, -2), 0.005);
  scene_remove(crane);
  scene_step(30);
  ASSERT_NEAR(scene_state(load).velocity.y, 1 - GRAVITY / 2, 0.02);
  const Pb(Error) *error = scene_refusal(world, "remove_joint", "joint: %u", joint.id);
  ASSERT(strstr(error->message, "no joint") != NULL);
}

SCENE_TEST(joints, a_joint_is_made_where_its_bodies_are_when_it_is_asked_for) {
  SceneWorld *world = scene_world(.weightless = true);
  const Pb(BatchResult) *result =
      scene_request(world, "batch",
                    "commands: [{spawn_prop: {shape: {box: [1, 1, 1]}, position: %s}},"
                    "{spawn_prop: {shape: {box: [1, 1, 1]}, position: %s}},"
                    "{add_joint: {body: 1, other: 2, distance: {}}},"
                    "{teleport: {body: 2, position: %s}}]",
                    scene_yaml_at(world, VEC_ZERO), scene_yaml_at(world, vec(3, 0, 0)),
                    scene_yaml_at(world, vec(4, 0, 0)))
          ->batch;
  scene_step(30);
  ASSERT_NEAR(scene_joint_state((SceneJoint){world, result->joints[0]})->length, 3, 0.001);
}
