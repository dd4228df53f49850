// What several files of this suite share.
#ifndef JOUNCE_TESTS_PHYSICS_JOINTS_JOINTS_H
#define JOUNCE_TESTS_PHYSICS_JOINTS_JOINTS_H

#include <inttypes.h>
#include <string.h>

#include "tests/support/scene.h"

typedef enum TestJointKind {
  KIND_FIXED,
  KIND_BALL,
  KIND_HINGE,
  KIND_DISTANCE,
  JOINT_KINDS
} TestJointKind;

// Its name in AddJoint.
static inline const char *joint_kind_name(int kind) {
  return (const char *[]){"fixed", "ball", "hinge", "distance"}[kind];
}

#endif
