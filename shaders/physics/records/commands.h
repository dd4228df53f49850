// The records of what game logic asks of the device, and of what the device reports back.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_COMMANDS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_COMMANDS_H

#include "shaders/physics/records/joints.h"

// ---- Commands

#define FORCE_IS_LOCAL 1u
#define FORCE_HAS_POINT 2u

// A force and a torque. In COMMAND_IMPULSE, a linear and an angular impulse.
STRUCT(Force) {
  Vec3 linear;
  Vec3 angular;
  Vec3 point; // in the model's axes, from its origin
  uint32_t flags;
  uint32_t ticks; // ticks left; 0 for ever
};

#define COMMAND_REPLACE 0u // replaces a slot's content; a header of generation 0 empties the slot
#define COMMAND_MOVE 1u // sets position and velocities; the position is that of the model's origin
#define COMMAND_MOVE_AND_TURN 2u
#define COMMAND_VELOCITY 3u
#define COMMAND_ANGULAR_VELOCITY 4u
#define COMMAND_IMPULSE 5u // unless the impulse is local, its point is in `body.position`
#define COMMAND_FORCE 6u
#define COMMAND_FILTER 7u // this and the next four read `properties`
#define COMMAND_THRESHOLD 8u
#define COMMAND_FREEZE 9u
#define COMMAND_LOCK 10u
#define COMMAND_RETUNE 11u

// The commands for one slot form a chain, which one invocation applies in order.
STRUCT(Command) {
  uint32_t slot;
  uint32_t kind;
  uint32_t next;           // 0 for none
  uint32_t chain_position; // how many commands come before it in its chain
  uint32_t world;
  uint32_t explosions_before;
  BodyHeader header;
  BodyState body;
  Force force;
  BodyProperties properties;
};

// An explosion of no strength only wakes the bodies within its radius, at any height.
STRUCT(Explosion) {
  uint32_t world;
  uint32_t layers;
  Position position;
  float radius;
  float impulse;
  float speed;
};

#define MAX_COMMANDS 16384u
#define MAX_EXPLOSIONS 256u

// The device applies commands and explosions in the order in which they were given, and then the
// joint commands.
STRUCT(CommandQueue) {
  Command commands[MAX_COMMANDS];
  Explosion explosions[MAX_EXPLOSIONS];
  JointCommand joints[MAX_COMMANDS];
};

// ---- Triggers

#define MAX_TRIGGERS 131072u
#define TRIGGER_NONE 0xffffffffu

STRUCT(Trigger) {
  Position position;
  Quat orientation;
  Vec3 extent;
  float radius; // as BodyProperties.radius
  uint32_t layers;
  uint32_t id;
  uint32_t number; // within its world; the number of a removed trigger is reused
  uint32_t next;   // the next in its group, or TRIGGER_NONE
  // Any rounded box counts as a box. The position of another shape is the middle of its hull.
  uint32_t shape_type;
  SdfRef grid;
};

// The state that few bodies use.
STRUCT(BodyExtras) {
  Force force;
  Position start; // at the start of this tick; kept only in a world with triggers
  Quat start_orientation;
  // A checkpoint of format 1 may hold only a count for some of the triggers that the body is in.
  // The first tick then finds those triggers from the body's starting position.
  uint32_t unlisted_triggers;
  // A bit for each trigger that the body is in, by trigger number. A bit is valid only if its
  // trigger exists and has been swept.
  uint32_t inside[WORLD_MAX_TRIGGERS / 32];
  uint32_t padding[2];
};

// ---- Reports. The host emits a tick's reports in the order of their kinds, and counts
// REPORT_ENTERED and REPORT_LEFT as one kind.

#define REPORT_CONTACT 0u
#define REPORT_ENTERED 1u
#define REPORT_LEFT 2u
#define REPORT_BROKEN 3u
#define REPORT_JOINT_LOAD 4u // the angular impulse is in `normal`
// `normal` is the linear axes, `impulse` the angular ones, `point.cell.x` the twist's whole turns
// and `point.offset.x` the length.
#define REPORT_JOINT_POSITION 5u
#define REPORT_OUT_OF_BOUNDS 6u
#define REPORT_NOT_FINITE 7u

#define REPORT_NO_BODY 0xffffffffu

STRUCT(Report) {
  uint32_t world;
  uint32_t kind;
  uint32_t index; // of the body
  uint32_t other; // another body's index, or the id of a trigger or joint
  float fraction;
  Position point;
  Vec3 normal;
  Vec3 impulse;
  // Of a contact, sixteen bits for each body: 0, or 1 more than the number of its compound's child
  // or of its level's material.
  uint32_t parts;
};

STRUCT(Crossing) {
  uint32_t world;
  uint32_t kind;
  uint32_t index;
  uint32_t trigger; // its id
  float fraction;
  uint32_t slot;
  uint32_t trigger_number;
  uint32_t padding;
};

// The limit for one submission. It is enough for a page whose bodies each cross each trigger three
// times, so the host can always sweep again over fewer pages.
#define MAX_CROSSINGS 131072u

// What comes before the reports in their buffer.
STRUCT(ReportHeader) {
  uint32_t has_cut_loop; // see kernels/common/loop_cap.glsl
  uint32_t padding[7];
  Crossing crossings[MAX_CROSSINGS];
};

#endif
