// The records of joints.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_JOINTS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_JOINTS_H

#include "shaders/physics/records/counters.h"
#include "shaders/physics/records/layout.h"

#define JOINT_FIXED 0u
#define JOINT_BALL 1u
#define JOINT_HINGE 2u
#define JOINT_DISTANCE 3u

#define JOINT_TO_WORLD 0xffffffffu // in place of the second slot
#define JOINT_UNLIMITED 1e30f

STRUCT(JointSettings) {
  uint32_t kind;
  uint32_t id;
  uint32_t slots[2];
  uint32_t collides;
  // The lower limit of a hinge's angle or of a length. A negative length stands for the length that
  // the joint starts with.
  float low;
  float high;
  float motor_speed;
  float motor_torque;
  float break_force;
  float break_torque;
};

#define JOINT_COMMAND_CREATES 1u
#define JOINT_COMMAND_SETS_MOTOR 2u
#define JOINT_COMMAND_READS 4u
#define JOINT_COMMAND_IS_LOCAL 8u
#define JOINT_COMMAND_HAS_ANCHOR 16u // shifted left by the side, 0 or 1

// What the host asks of one joint. The device creates the joint, since only the device knows where
// the bodies are.
STRUCT(JointCommand) {
  uint32_t joint_index;
  uint32_t flags;
  JointSettings settings;
  Position anchors[2];
  Vec3 axis;
};

STRUCT(JointEnd) {
  Vec3 anchor; // in the model's axes, from its origin. A hinge turns about the frame's Z
  Quat frame;
  // The members below are rebuilt in each tick.
  uint32_t next; // in the body's list of joints that disable a collision: a joint index plus 1
  uint32_t is_dynamic;
  // `arm` and `principal_frame` are `anchor` and `frame` in the principal axes, from the centre of
  // mass.
  Vec3 arm;
  Quat principal_frame;
};

// Impulses are on the first body, in one substep.
STRUCT(Joint) {
  JointSettings settings;
  JointEnd ends[2];
  Position world_anchor; // the second anchor, if the joint is to the world
  Vec3 impulse;
  Vec3 angular_impulse; // in the second end's frame
  float motor_impulse;
  float limit_impulse;
  uint32_t is_overloaded;
  uint32_t is_active;
  Vec3 center_offset; // from the first body's centre to the second's, at the start of the tick
  uint32_t padding[2];
};

// The joint as the state hash and checkpoints take it. The solver reads `principal_frame` of an end
// that is fixed to the world, which may differ from `frame` in the sign of a zero.
SHARED Joint joint_lasting_state(Joint joint) {
  if (joint.settings.slots[1] == JOINT_TO_WORLD) {
    joint.ends[1].frame = joint.ends[1].principal_frame;
  } else {
    Position unused = {{0, 0, 0}, v3_all(0.0f)};
    joint.world_anchor = unused;
  }
  return joint;
}

// The host lists the joints of a tick as joint index | colour << JOINT_COLOUR_SHIFT. Joints of one
// colour share no dynamic body. The joint islands follow. Each is a run of that list, sorted by
// colour, that one workgroup solves, and is stored as its start, its length and its colour count.
#define JOINT_COLOUR_SHIFT 24u
#define JOINT_ISLAND_WORDS 3u
// An island of more than SMALL_ISLAND_JOINTS gets a workgroup of LARGE_ISLAND_GROUP, or the largest
// that the device has. SIZE_LARGE_ISLAND is the id of that specialization constant.
#define SMALL_ISLAND_JOINTS 128u
#define LARGE_ISLAND_GROUP 512u
#define SIZE_LARGE_ISLAND CONSTANT_COUNT

#endif
