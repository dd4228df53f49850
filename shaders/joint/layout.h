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
  float low; // of a hinge's angle or of a length; a negative length is the one that it starts with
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
#define ORDER_HAS_ANCHOR 16u // shifted by the side

// What the host asks of one joint. The device makes it, since only that knows where the bodies are.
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
  // The rest is made anew in each tick.
  uint32_t next; // among the joints that keep this body from meeting another: a place plus 1
  uint32_t moves;
  Vec3 arm; // the first two in the principal axes, from the centre of mass
  Quat hold;
};

// Impulses are on the first body, in one substep.
STRUCT(Joint) {
  JointSettings settings;
  JointEnd ends[2];
  Position base; // the second anchor, if that is the world's
  Vec3 impulse;
  Vec3 twist; // in the second frame
  float motor;
  float stop; // of a limit
  uint32_t is_strained;
  uint32_t is_active;
  Vec3 apart; // the second centre, from the first, at the start of the tick
  uint32_t padding[2];
};

// The host lists the joints of a tick as place | colour << JOINT_COLOUR_SHIFT. Those of one colour
// share no moving body. Then come the rigs: runs of the list that one workgroup solves, sorted by
// colour, each as its start, its length and its count of colours.
#define JOINT_COLOUR_SHIFT 24u
#define RIG_WORDS 3u
// A rig of more joints than the first gets a workgroup of the second, or the largest that the
// device has. That is the specialization constant after those of counters.h.
#define SMALL_RIG_JOINTS 128u
#define LARGE_RIG_GROUP 512u
#define SIZE_LARGE_RIG CONSTANT_COUNT

#endif
