// What a joint is made from, and each kind's preset of the six axes.
#ifndef JOUNCE_SERVER_SIM_JOINT_DEF_H
#define JOUNCE_SERVER_SIM_JOINT_DEF_H

#include "common/geometry/point.h"
#include "shaders/physics/records/joints.h"

typedef struct JointDef {
  JointCommand command; // Complete except for its index, id, slots and rows.
  uint64_t bodies[2];
  uint64_t tag;
  // The joint's frame in the axes that it was given in, which are those of its rotations too.
  Quat given_frame;
  uint32_t part; // The place of the first body in its skeleton, or 0.
} JointDef;

// A joint with the kind's own axes locked and the others free, which never breaks. Its frame's Z is
// that of the world.
JointDef joint_def_of_kind(uint32_t kind);
// Turns the frame's Z to a unit vector by the shortest way.
void joint_def_set_axis(JointDef *def, Vec3 axis);
Quat joint_frame_of_axis(Vec3 axis);
// JOINT_UNLIMITED for no limit.
void joint_def_set_cone(JointDef *def, float half_angle);

JointAxis joint_axis_between(float low, float high);
// The one axis that a kind's motor drives, or JOINT_AXES if it has no such axis.
uint32_t joint_main_axis(uint32_t kind);

// JointSettings.rows for these axes.
uint32_t joint_rows_of(const JointSettings *settings, const JointAxis *axes);

// New motors for a set of a joint's axes. Only the motors' members of `axes` count.
typedef struct JointMotors {
  uint32_t set;
  JointAxis axes[JOINT_AXES];
} JointMotors;

// `rows` once the motors have been replaced.
uint32_t joint_rows_with_motors(uint32_t rows, uint32_t flags, const JointMotors *motors);
// The servo of a joint with a cone. `rotation` is in the axes that the joint was given in.
JointMotors joint_cone_servo(Quat given_frame, Quat rotation, float effort, float speed);
// The part of such a rotation that is about the joint's axis, from -pi to pi.
float joint_twist_of(Quat given_frame, Quat rotation);
// The rotation, in those axes, of a swing and a twist.
Quat joint_rotation_of(Quat given_frame, Vec3 angles);

#endif
