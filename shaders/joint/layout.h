// The records of joints.
#ifndef JOUNCE_SHADERS_JOINT_LAYOUT_H
#define JOUNCE_SHADERS_JOINT_LAYOUT_H

#include "shaders/counters.h"
#include "shaders/layout.h"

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

#define ORDER_CREATES 1u
#define ORDER_SETS_MOTOR 2u
#define ORDER_READS 4u
#define ORDER_IS_LOCAL 8u
#define ORDER_HAS_ANCHOR 16u // shifted left by the side, 0 or 1

// What the host asks of one joint. The device creates the joint, since only the device knows where
// the bodies are.
STRUCT(JointOrder) {
  uint32_t place;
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
  uint32_t moves;
  // `arm` and `principal_frame` are `anchor` and `frame` in the principal axes, from the centre of
  // mass.
  Vec3 arm;
  Quat hold;
};

// Impulses are on the first body, in one substep.
STRUCT(Joint) {
  JointSettings settings;
  JointEnd ends[2];
  Position base; // the second anchor, if the joint is to the world
  Vec3 impulse;
  Vec3 twist; // in the second end's frame
  float motor;
  float stop;
  uint32_t is_strained;
  uint32_t is_active;
  Vec3 apart; // from the first body's centre to the second's, at the start of the tick
  uint32_t padding[2];
};

// The host lists the joints of a tick as joint index | colour << JOINT_COLOUR_SHIFT. Joints of one
// colour share no dynamic body. The joint islands follow. Each is a run of that list, sorted by
// colour, that one workgroup solves, and is stored as its start, its length and its colour count.
#define JOINT_COLOUR_SHIFT 24u
#define RIG_WORDS 3u
// An island of more than SMALL_ISLAND_JOINTS gets a workgroup of LARGE_ISLAND_GROUP, or the largest
// that the device has. SIZE_LARGE_ISLAND is the id of that specialization constant.
#define SMALL_RIG_JOINTS 128u
#define LARGE_RIG_GROUP 512u
#define SIZE_LARGE_RIG CONSTANT_COUNT

#endif
