// The records of joints.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_JOINTS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_JOINTS_H

#include "shaders/physics/records/counters.h"
#include "shaders/physics/records/layout.h"

// Every joint is the same six axes. A kind only says what the linear ones measure, and which
// commands it takes. server/sim/joint_def.c has each kind's preset of the axes.
#define JOINT_FIXED 0u
#define JOINT_BALL 1u
#define JOINT_HINGE 2u
#define JOINT_DISTANCE 3u
#define JOINT_SLIDER 4u
#define JOINT_GENERAL 5u
#define JOINT_GEAR 6u
#define JOINT_PULLEY 7u

// The axes, each of which is a row of the solver. The linear ones are the first anchor's offset
// along the second end's frame. The first frame's rotation from the second is a twist about Z and
// then a swing, which is a rotation vector in the XY plane.
#define AXIS_X 0u // or a length, or the mismatch of two gears; the next two are then unused
#define AXIS_Y 1u
#define AXIS_Z 2u
#define AXIS_SWING_X 3u
#define AXIS_SWING_Y 4u
#define AXIS_TWIST 5u
#define JOINT_AXES 6u
// Sets of axes have a bit for each.
#define LINEAR_AXES 7u
#define SWING_AXES 24u
#define ANGULAR_AXES 56u

#define JOINT_TO_WORLD 0xffffffffu // in place of the second slot
#define JOINT_UNLIMITED 1e30f

// An axis is locked if its limits are equal. Units are metres and newtons, or radians and newton
// metres.
STRUCT(JointAxis) {
  float low;
  float high;
  float stiffness;
  float damping;
  float rest;
  float friction;
  float motor_speed; // a servo's is the most that it may go at
  float motor_effort;
  float servo_target; // JOINT_UNLIMITED for a motor that only holds a speed
};

// JointSettings.flags. Checkpoints store them as they are.
#define JOINT_COLLIDES 1u
// The swing is limited by a cone, whose half angle is the `high` of both swing axes. A spring,
// friction or servo of AXIS_SWING_X then acts alike about every axis, the twist's included. That
// servo's target is a rotation: the three angular axes hold its modified Rodrigues parameters.
#define JOINT_HAS_CONE 2u
// A limit of a length that was not given. It yields to a motor or a spring, and follows the length
// that they leave.
#define JOINT_LOW_FOLLOWS 4u
#define JOINT_HIGH_FOLLOWS 8u
// It belongs to a skeleton that is swept; see kernels/joints/sweep_skeletons.comp.
#define JOINT_IS_SWEPT 16u
#define JOINT_ALL_FLAGS 31u

// JointSettings.rows follows from the axes. It has three sets of axes, from these bits on:
#define ROWS_LOCKED 0u
#define ROWS_PASSIVE 8u // not locked, and with a limit, a spring or friction
#define ROWS_MOTORED 16u
#define ROWS_HOLD_POINT 0x1000000u // the anchors are held together
#define ROWS_HOLD_AXIS 0x2000000u  // the frames' Z axes are held together
// Nets and chains have only such joints.
#define ROWS_OF_FREE_BALL (ROWS_HOLD_POINT | LINEAR_AXES)

SHARED uint32_t rows_set(uint32_t rows, uint32_t first_bit) { return rows >> first_bit & 63u; }

// The rows whose impulses depend on more than their speeds.
SHARED uint32_t rows_bounded(uint32_t rows) {
  return rows_set(rows, ROWS_PASSIVE) | rows_set(rows, ROWS_MOTORED);
}

SHARED uint32_t rows_used(uint32_t rows) {
  return rows_set(rows, ROWS_LOCKED) | rows_bounded(rows);
}

SHARED bool rows_are_angular(uint32_t rows) { return (rows_used(rows) & ANGULAR_AXES) != 0u; }

// Servos make a skeleton one stiff beam, which sweeps would leave swaying.
SHARED bool joint_is_swept(uint32_t flags, uint32_t rows) {
  return (flags & JOINT_IS_SWEPT) != 0u && rows_set(rows, ROWS_MOTORED) == 0u;
}

SHARED bool joint_measures_length(uint32_t kind) {
  return kind == JOINT_DISTANCE || kind == JOINT_PULLEY;
}

STRUCT(JointSettings) {
  uint32_t kind;
  uint32_t id;
  uint32_t slots[2];
  uint32_t flags;
  uint32_t rows;
  float break_force;
  float break_torque;
};

#define JOINT_COMMAND_CREATES 1u
#define JOINT_COMMAND_READS 2u
#define JOINT_COMMAND_IS_LOCAL 4u
#define JOINT_COMMAND_HAS_OTHER_FRAME 8u
#define JOINT_COMMAND_HAS_ANCHOR 16u     // shifted left by the side, 0 or 1
#define JOINT_COMMAND_RESTS_AT_START 64u // the spring of a length rests at the starting length
// From this bit on, the set of axes whose motors are replaced. `settings.rows` then is too.
#define JOINT_COMMAND_MOTORS_SHIFT 8u

// What the host asks of one joint. The device creates the joint, since only the device knows where
// the bodies are.
STRUCT(JointCommand) {
  uint32_t joint_index;
  uint32_t flags;
  JointSettings settings;
  // With JOINT_COMMAND_IS_LOCAL, these two are in the axes of their own bodies.
  Position anchors[2];
  Quat frames[2];
  Position pulleys[2];
  float ratio;
  JointAxis axes[JOINT_AXES];
};

// In JointEnd.mobility, beside the body's BODY_FLAG_LOCKS.
#define JOINT_END_MOVES 1u

STRUCT(JointEnd) {
  // These four are rebuilt in each tick. `arm` and `principal_frame` are `anchor` and `frame` in
  // the principal axes, from the centre of mass.
  Vec3 arm;
  uint32_t mobility; // 0 if no impulse can move it
  Quat principal_frame;
  uint32_t next; // in the body's list of joints that disable a collision: a joint index plus 1
  Vec3 anchor;   // in the model's axes, from its origin
  Quat frame;
};

// The members that every step needs come first.
STRUCT(Joint) {
  JointSettings settings;
  JointEnd ends[2];
  Vec3 center_offset; // from the first body's centre to the second's, at the start of the tick
  uint32_t activity;  // one of the JOINT_IS_ values
  // The rows' impulses on the first body, in one substep.
  Vec3 impulse;
  uint32_t is_overloaded;
  Vec3 angular_impulse;
  uint32_t is_driving; // a motor is moving it
  // A twist is counted on from `angle` plus `turns` whole turns, which is an int32_t. A hinge or a
  // gear updates them in each step.
  float angle;
  uint32_t turns;
  // The second gear's angle, and what the two gears' whole turns add to their mismatch.
  float other_angle;
  float phase;
  // The second anchor if the joint is to the world, or a pulley's first wheel.
  Position world_anchor;
  float ratio;    // of a gear or a pulley
  float paid_out; // the length of rope that a winch has let out
  // From a pulley's first wheel to its second. For gears on one axle, the direction that their
  // angles are measured from.
  Vec3 span;
  uint32_t next_island; // see IslandDemand.first_joint_island
  Vec3 pulley_offset;   // from the first body's centre to the first wheel, at the start of the tick
  // These two and `next_island` are set in the first joint of each joint island.
  uint32_t first_block; // in the pools that the direct solver works in
  uint32_t first_entry;
  uint32_t impulse_is_polar; // see kernels/joints/joint_axes.glsl
  JointAxis axes[JOINT_AXES];
};

// 1/s. Near its target, a servo's speed is this times its error.
#define SERVO_RATE 30.0f
// m or rad. A servo that is nearer its target than this lets its bodies sleep.
#define SERVO_TOLERANCE 1e-4f
// m/s or rad/s. A motor that gives this speed, or half of its own, keeps its bodies awake.
#define MOTOR_STALL_SPEED 1e-3f
// The square of a spring's angular frequency times the step. Up to this the spring is integrated
// explicitly, which keeps its energy, and past it more and more implicitly, which is stable.
#define SPRING_EXPLICIT_LIMIT 0.25f
// m. Less slack in a winch's rope is rounding.
#define WINCH_SLOP 1e-4f
// The most sweeps over a joint's bounded rows in one sweep of the joint.
#define JOINT_ROW_SWEEPS 2u
// The most Newton steps that find a cone's friction or servo at its bound.
#define CONE_NEWTON_STEPS 4u
// The sweeps of a skeleton in each stage, and the most joints that one which is swept may have.
#define SKELETON_SWEEPS 2u
#define SKELETON_MAX_JOINTS 64u
// The bias factor of such a skeleton's joints, which rises to JOINT_BIAS_FACTOR at this gap (m).
#define SKELETON_BIAS_FACTOR 0.06f
#define SKELETON_WIDE_GAP 0.02f
// m or rad. On a body with locked axes a smaller error is left alone. It may lie along a locked
// axis, where no impulse would ever remove it.
#define LOCKED_JOINT_SLOP 1e-5f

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
// An island with no more joints than this gets a narrow workgroup.
#define SMALL_ISLAND_JOINTS 32u

// Joints that are connected through bodies which can move.
STRUCT(JointIsland) {
  uint32_t first; // its run of the joint list, which is sorted by colour
  uint32_t count;
  uint32_t colours;
  uint32_t work;       // as in IslandDemand
  uint32_t microsteps; // the least that it needs, whatever its load
  uint32_t schedule;   // the word at which it starts, or JOINT_NO_SCHEDULE
  uint32_t sweeps;     // the most that a workgroup gives it in a stage
  uint32_t padding;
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
  // The impulse on each body, times the root of its inverse mass. Then the angular impulse, in the
  // body's principal axes and times the root of its inverse inertia. The product of two of these is
  // an inverse effective mass.
  Axes push_a;
  Axes push_b;
  Axes lever_a;
  Axes lever_b;
  Vec3 speed_error;
  uint32_t slot_a;
  Vec3 compliance;
  uint32_t slot_b;
  Vec3 change; // of the impulse: the direct solver's result
  uint32_t padding;
};

STRUCT(FactorEntry) {
  Axes matrix;
  // The forward substitution's result on the diagonal, and off it that times `matrix`.
  Vec3 vector;
};

#endif
