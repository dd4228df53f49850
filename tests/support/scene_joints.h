// Making and reading joints.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_JOINTS_H
#define JOUNCE_TESTS_SUPPORT_SCENE_JOINTS_H

#include "tests/support/scene_bodies.h"

// In place of a joint's other body.
#define THE_WORLD ((SceneBody){0})

typedef struct SceneJoint {
  SceneWorld *world;
  uint32_t id;
} SceneJoint;

// The YAML gives the other members of AddJoint:
//
//   scene_joint(door, THE_WORLD, "hinge: {}, anchor: %s", scene_yaml_at(world, post));
SceneJoint scene_joint(SceneBody body, SceneBody other, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

const Pb(JointState) * scene_joint_state(SceneJoint joint);

#endif
