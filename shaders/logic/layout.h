// The records of what game logic asks of the device, and of what the device reports back.
#ifndef JOUNCE_SHADERS_LOGIC_LAYOUT_H
#define JOUNCE_SHADERS_LOGIC_LAYOUT_H

#include "shaders/joint/layout.h"

// ---- Commands

#define FORCE_IS_LOCAL 1u
#define FORCE_HAS_POINT 2u

// A force and a torque, or in a command an impulse and an angular one.
STRUCT(Force) {
  Vec3 linear;
  Vec3 angular;
  Vec3 point; // in the model's axes, from its origin
  uint32_t flags;
  uint32_t ticks; // that are left; 0 for ever
};

#define COMMAND_REPLACE 0u // a slot's content; a tag of generation 0 empties it
#define COMMAND_MOVE 1u    // to the body's position and velocities, the first being its origin's
#define COMMAND_MOVE_AND_TURN 2u
#define COMMAND_VELOCITY 3u
#define COMMAND_ANGULAR_VELOCITY 4u
#define COMMAND_IMPULSE 5u // unless it is local, its point is the body's position
#define COMMAND_FORCE 6u
#define COMMAND_FILTER 7u // these four take from the solid
#define COMMAND_THRESHOLD 8u
#define COMMAND_FREEZE 9u
#define COMMAND_RETUNE 10u

// Those for one slot form a chain, which one invocation applies in order.
STRUCT(Command) {
  uint32_t slot;
  uint32_t kind;
  uint32_t next;    // 0 for none
  uint32_t chained; // how many come before it
  uint32_t world;
  uint32_t blasts_before;
  Tag tag;
  Body body;
  Force force;
  Solid solid;
};

// An explosion. One of no strength only wakes what is within its radius, at any height.
STRUCT(Blast) {
  uint32_t world;
  uint32_t layers;
  Position position;
  float radius;
  float impulse;
  float speed;
};

#define MAX_COMMANDS 16384u
#define MAX_BLASTS 256u

// The device takes commands and blasts in the order in which they were given, and then the joints.
STRUCT(Orders) {
  Command commands[MAX_COMMANDS];
  Blast blasts[MAX_BLASTS];
  JointOrder joints[MAX_COMMANDS];
};

// ---- Triggers

#define MAX_TRIGGERS 131072u
#define TRIGGER_NONE 0xffffffffu

STRUCT(Trigger) {
  Position position;
  Quat orientation;
  Vec3 extent;
  float radius; // as a Solid's
  uint32_t layers;
  uint32_t id;
  uint32_t number; // in its world, where it may have been an earlier one's
  uint32_t next;   // of its group, or TRIGGER_NONE
};

// What few bodies use.
STRUCT(Extra) {
  Force force;
  Position start; // of this tick; kept only in a world with triggers
  Quat start_orientation;
  // A checkpoint of format 1 may only count some of the triggers that it is in. The first tick
  // then finds those by where the body starts.
  uint32_t unlisted_triggers;
  // A bit for each trigger that it is in, by number. Only those of triggers that are there and have
  // been swept count.
  uint32_t inside[WORLD_MAX_TRIGGERS / 32];
  uint32_t padding[2];
};

// ---- Reports. A tick's are told in the order of their kinds, with the two crossings as one.

#define REPORT_CONTACT 0u
#define REPORT_ENTERED 1u
#define REPORT_LEFT 2u
#define REPORT_BROKEN 3u
#define REPORT_JOINT_STATE                                                                         \
  4u // the torque is in `normal`, and the angle and length in `point.offset`
#define REPORT_OUT_OF_BOUNDS 5u
#define REPORT_NOT_FINITE 6u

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

// In one submission. That is enough for a page, whose bodies may each cross each trigger three
// times, so the host can always sweep in smaller pieces.
#define MAX_CROSSINGS 131072u

// What comes before the reports in their buffer.
STRUCT(ReportHead) {
  uint32_t has_cut_loop; // see loop_cap.glsl
  uint32_t padding[7];
  Crossing crossings[MAX_CROSSINGS];
};

#endif
