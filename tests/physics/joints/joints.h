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

static inline double position_of(SceneJoint joint) { return scene_joint_state(joint)->position; }

// `drive` is the other members of SetMotor.
static inline void set_motor(SceneJoint joint, const char *drive) {
  scene_request(joint.world, "set_motor", "joint: %u, %s", joint.id, drive);
}

// From the first and the last time that a value, sampled in every tick, falls through zero.
static inline double period_of(const double *samples, int count) {
  double first = 0;
  double last = 0;
  int falls = 0;
  for (int i = 0; i + 1 < count; i++) {
    if (samples[i] > 0 && samples[i + 1] <= 0) {
      last = i + samples[i] / (samples[i] - samples[i + 1]);
      first = falls++ == 0 ? last : first;
    }
  }
  ASSERT(falls > 1);
  return (last - first) / (falls - 1) * TICK;
}

// The kinetic and potential energy of an exact shape.
static inline double energy_of(SceneState state, const SceneShape *shape, double gravity) {
  double mass = state.prop->mass;
  Vec spin = vec_unrotate(state.orientation, state.angular_velocity);
  Vec moments = vec(shape->inertia[0].x, shape->inertia[1].y, shape->inertia[2].z);
  return mass * (gravity * state.position.y + squared(state.speed) / 2 +
                 vec_dot(vec_mul(spin, spin), moments) / (2 * shape->volume));
}

#endif
