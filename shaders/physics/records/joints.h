// The records of joints.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_JOINTS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_JOINTS_H

#include "shaders/physics/records/counters.h"
#include "shaders/physics/records/layout.h"

#define JOINT_FIXED 0u
#define JOINT_BALL 1u
#define JOINT_HINGE 2u
#define JOINT_DISTANCE 3u

SHARED bool joint_has_angular_rows(uint32_t kind) {
  return kind == JOINT_FIXED || kind == JOINT_HINGE;
}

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
  uint32_t activity;    // one of the JOINT_IS_ values
  Vec3 center_offset;   // from the first body's centre to the second's, at the start of the tick
  uint32_t is_at_limit; // whether the last direct solve held a hinge at a limit
  // These are set in the first joint of each joint island.
  uint32_t next_island; // see IslandDemand.first_joint_island
  uint32_t first_block; // in the pools that the direct solver works in
  uint32_t first_entry;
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

// Which kernels solve a joint in this tick.
#define JOINT_IS_IDLE 0u
#define JOINT_IS_ACTIVE 1u
#define JOINT_IS_REFINED 2u

// The host lists the joints of a tick, each as one word: its index, its colour and its softness.
// Joints of one colour share no dynamic body.
#define JOINT_COLOUR_SHIFT 24u
#define JOINT_COLOURS 64u
#define JOINT_SOFTNESS_SHIFT 30u
#define JOINT_RIGID 0u
#define JOINT_IN_LOOP 1u // it is solved directly, and may be redundant
#define JOINT_ITERATED 2u
#define JOINT_IN_HUGE_ISLAND 3u

#define JOINT_NO_SCHEDULE 0xffffffffu

// Joints that are connected through bodies which can move.
STRUCT(JointIsland) {
  uint32_t first; // its run of the joint list, which is sorted by colour
  uint32_t count;
  uint32_t colours;
  uint32_t work;       // as in IslandDemand
  uint32_t microsteps; // the least that it needs, whatever its load
  uint32_t schedule;   // the word at which it starts, or JOINT_NO_SCHEDULE
};

// A schedule is the symbolic Cholesky factorization of an island's matrix, in blocks of 3 x 3. The
// joint at place j of the island has the block 2j for its linear rows, and 2j + 1 for any angular
// ones. An entry is a block of the factor that is not zero. The columns of one level do not depend
// on each other.
//
// A schedule starts with its counts of levels and of entries. The levels and the entries follow,
// each with one more at the end that only marks where the last one stops, and then the updates.
// Words that hold two numbers have the first in the low half. Words are counted from the start.
#define SCHEDULE_HEADER_WORDS 2u
// A level is one word: its first entry, and the first that is off the diagonal.
//
// An entry is three words:
// 1. The blocks of its row and its column.
// 2. On the diagonal, the first of its column's other entries and their count. Off it, its column's
//    diagonal entry.
// 3. The word of its first update.
#define SCHEDULE_ENTRY_WORDS 3u
// An update is one word: two entries a and b, whose product a * transpose(b) is subtracted.

// Three constraint rows of a joint, one in each column of the matrices. A row that is not in use is
// zero, and has a compliance of 1.
STRUCT(JointBlock) {
  Axes directions; // of the linear impulse on the first body
  // The angular impulse on each body, in its principal axes and times the root of its inverse
  // inertia. The product of two of these is an inverse effective mass.
  Axes lever_a;
  Axes lever_b;
  Vec3 speed_error;
  Vec3 compliance;
  Vec3 change; // of the impulse: the direct solver's result
  uint32_t slot_a;
  uint32_t slot_b;
  float inverse_mass_a;
  float inverse_mass_b;
};

STRUCT(FactorEntry) {
  Axes matrix;
  // The forward substitution's result on the diagonal, and off it that times `matrix`.
  Vec3 vector;
};

#endif
