// The field table of each record that lasts from tick to tick. The state hash, checkpoints, state
// replies and a driver's own state are all made from these rows. Every member needs a row, or
// server/checkpoint/saved_fields.c does not compile.
//
// A row is X(member, lifetime, range, checkpoint, reply, own).
//
// The lifetime is one of:
//   SAVED      hashed, and saved in the body's or joint's checkpoint entry
//   PROP       hashed, and saved once for all the props that share it. A vehicle has its model's.
//   CACHED     hashed, and saved in the solver's caches, which only the same build reads
//   UNHASHED   saved, but it changes no motion, or the hash takes what it stands for
//   DERIVED    made again from other fields when a checkpoint is restored
//   SCRATCH    written in each tick before it is read, or padding
//   COMPONENT  a record with a table of its own
//
// The range is RANGE(low, high), ROTATION for a unit quaternion, FINITE, or NONE for a word that
// may have any value. A checkpoint is clamped to it when saved and refused outside it when
// restored, and an own state is clamped to it.
//
// The last three columns say where the member goes in a message. NONE is nowhere, and BY_HAND
// means that the message's reader and writer convert it.
//
// In a checkpoint:
//   NUMBER(field), VECTOR(field), FLAG(field)
//   OPTIONAL_NUMBER(field)   it is left out if it is zero
//   OPTIONAL_VECTOR(field)   an absent list is zero
//   APPENDED(list)           the next entries of a list that several rows share
//   IN(part, binding)        in a message within the message. An absent part leaves it zero.
//   PRESENCE(part)           the part is there if the member is not zero. It follows the part's
//   rows.
// In a state reply:
//   NUMBER(field), VECTOR(field), FLAG(field), IN(part, binding)
//   COMPUTED(field, value)   an expression of `record` and `substep_seconds`
// In an OwnState:
//   STEPS(list, at, steps)   from that entry of the list on, in fixed point
//   SPARSE(list, steps)      the whole list, which is left out if the member is zero
//   PER_MASS(list, at)       an impulse, over the vehicle's mass
//   FLAG(field), PRESENCE(list)
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_STATE_FIELDS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_STATE_FIELDS_H

// The limit on a coordinate. It exceeds any world's bounds, as a joint's anchor may.
#define SAVED_MAX_METRES 4e6f
// A retuned vehicle, or a body that has just bounced, may exceed the speed limit until its next
// substep.
#define SAVED_MAX_SPEED (32 * MAX_SPEED)
#define SAVED_MAX_ANGULAR_SPEED (32 * MAX_ANGULAR_SPEED)
#define SAVED_MAX_SECONDS 1e9f
// A centre of mass may lie outside the bounds that hold its origin.
#define SAVED_MAX_POSITION (MAX_COORDINATE + SHAPE_MAX_SIZE)
// rad. The most that a model may steer, and a little for rounding.
#define SAVED_MAX_STEER 1.201f

// clang-format off
#define BODY_HEADER_FIELDS(X) \
  X(generation,     UNHASHED, NONE, BY_HAND, BY_HAND, BY_HAND) \
  X(controller_ref, DERIVED,  NONE, NONE,    BY_HAND, NONE)

#define BODY_STATE_FIELDS(X) \
  X(position.cell,    SAVED, RANGE(-SAVED_MAX_POSITION, SAVED_MAX_POSITION), \
    VECTOR(metres), BY_HAND, BY_HAND) \
  X(position.offset,  SAVED, RANGE(-1, 1), \
    VECTOR(offset), BY_HAND, BY_HAND) \
  X(orientation,      SAVED, ROTATION, \
    VECTOR(orientation), BY_HAND, STEPS(orientation, 0, OWN_ORIENTATION_STEPS)) \
  X(velocity,         SAVED, RANGE(-SAVED_MAX_SPEED, SAVED_MAX_SPEED), \
    VECTOR(velocity), VECTOR(velocity), STEPS(velocities, 0, OWN_VELOCITY_STEPS)) \
  X(angular_velocity, SAVED, RANGE(-SAVED_MAX_ANGULAR_SPEED, SAVED_MAX_ANGULAR_SPEED), \
    VECTOR(angular_velocity), VECTOR(angular_velocity), STEPS(velocities, 3, OWN_VELOCITY_STEPS))

// The ranges of a prop are those of SpawnProp, widened for derived values and for rounding.
#define PROP_LENGTH RANGE(-SHAPE_MAX_SIZE, SHAPE_MAX_SIZE)
#define BODY_PROPERTIES_FIELDS(X) \
  X(shape_type,        PROP,     NONE,                      BY_HAND,                   BY_HAND, NONE) \
  X(hull.center,       PROP,     PROP_LENGTH,               VECTOR(middle),            NONE,    NONE) \
  X(hull.extent,       PROP,     RANGE(0, SHAPE_MAX_SIZE),  VECTOR(half_size),         BY_HAND, NONE) \
  X(origin,            PROP,     PROP_LENGTH,               VECTOR(origin),            NONE,    NONE) \
  X(mass,              PROP,     RANGE(1e-24f, 1e24f),      NUMBER(mass),              BY_HAND, NONE) \
  X(inertia,           PROP,     RANGE(1e-32f, ANY_NUMBER), VECTOR(inertia),           NONE,    NONE) \
  X(principal,         PROP,     ROTATION,                  VECTOR(principal_axes),    NONE,    NONE) \
  X(friction,          PROP,     RANGE(0, MAX_FRICTION),    NUMBER(friction),          NONE,    NONE) \
  X(restitution,       PROP,     RANGE(0, 1),               NUMBER(restitution),       NONE,    NONE) \
  X(linear_damping,    PROP,     RANGE(0, 1000),            NUMBER(linear_damping),    NONE,    NONE) \
  X(angular_damping,   PROP,     RANGE(0, 1000),            NUMBER(angular_damping),   NONE,    NONE) \
  X(rolling_resistance, PROP,    RANGE(0, 1), \
    OPTIONAL_NUMBER(rolling_resistance), NONE, NONE) \
  X(body_type,         PROP,     NONE,                      BY_HAND,                   BY_HAND, NONE) \
  X(flags,             SAVED,    NONE,                      BY_HAND,                   BY_HAND, BY_HAND) \
  X(filter_bits,       SAVED,    NONE,                      BY_HAND,                   NONE,    BY_HAND) \
  X(teleports,         SAVED,    NONE,                      NUMBER(teleports),         NONE,    BY_HAND) \
  X(contact_threshold, UNHASHED, RANGE(0, 1e11f),           NUMBER(contact_threshold), NONE,    NONE) \
  X(look,              UNHASHED, NONE,                      BY_HAND,                   NONE,    BY_HAND) \
  X(controller,        PROP,     NONE,                      BY_HAND,                   NONE,    NONE) \
  X(radius,            DERIVED,  NONE,                      NONE,                      NONE,    NONE) \
  X(reach,             DERIVED,  NONE,                      NONE,                      NONE,    NONE) \
  X(part_restitution,  DERIVED,  NONE,                      NONE,                      NONE,    NONE) \
  X(sdf,               DERIVED,  NONE,                      NONE,                      NONE,    NONE) \
  X(padding,           SCRATCH,  NONE,                      NONE,                      NONE,    NONE)

// The orientation is all zeros if the body has just been woken.
#define SLEEP_STATE_FIELDS(X) \
  X(asleep,         CACHED, NONE,                    FLAG(asleep),             FLAG(asleep), NONE) \
  X(neighbour_hash, CACHED, NONE,                    NUMBER(company),          NONE,         NONE) \
  X(offset,         CACHED, RANGE(-1, 1),            VECTOR(rest_offset),      NONE,         NONE) \
  X(seconds,        CACHED, RANGE(0, SLEEP_SECONDS), NUMBER(rest_seconds),     NONE,         NONE) \
  X(orientation,    CACHED, RANGE(-2, 2),            VECTOR(rest_orientation), NONE,         NONE)

// The cache's digest stands for the body's entries of the contact cache.
#define BODY_TICK_STATE_FIELDS(X) \
  X(sleep,              COMPONENT, NONE, NONE,    NONE, NONE) \
  X(cache_digest,       CACHED,    NONE, BY_HAND, NONE, NONE) \
  X(cache_stamp,        DERIVED,   NONE, NONE,    NONE, NONE) \
  X(world,              DERIVED,   NONE, NONE,    NONE, NONE) \
  X(index,              DERIVED,   NONE, NONE,    NONE, NONE) \
  X(flags,              SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(cache_id,           SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(island,             SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(neighbour_hash,     SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(push_distance,      SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(first_joint,        SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(terrain_pair,       SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(field_pair,         SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(explosions_applied, SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(field_contacts,     SCRATCH,   NONE, NONE,    NONE, NONE)

#define BODY_LOAD_FIELDS(X) \
  X(contact, CACHED, NONE, OPTIONAL_NUMBER(contact_load), NONE, NONE) \
  X(last_contact, CACHED, NONE, OPTIONAL_NUMBER(last_contact_load), NONE, NONE) \
  X(joint,   CACHED, NONE, OPTIONAL_NUMBER(joint_load),   NONE, NONE) \
  X(motor_reach, SCRATCH, NONE, NONE, NONE, NONE)

// A force counts only with BODY_FLAG_FORCED.
#define FORCE_FIELDS(X) \
  X(linear,  SAVED, RANGE(-1e12f, 1e12f), VECTOR(force),  NONE, NONE) \
  X(angular, SAVED, RANGE(-1e12f, 1e12f), VECTOR(torque), NONE, NONE) \
  X(point,   SAVED, PROP_LENGTH,          VECTOR(point),  NONE, NONE) \
  X(flags,   SAVED, NONE,                 BY_HAND,        NONE, NONE) \
  X(ticks,   SAVED, NONE,                 NUMBER(ticks),  NONE, NONE)

#define BODY_EXTRAS_FIELDS(X) \
  X(force,             COMPONENT, NONE, NONE,    NONE, NONE) \
  X(inside,            UNHASHED,  NONE, BY_HAND, NONE, NONE) \
  X(unlisted_triggers, UNHASHED,  NONE, BY_HAND, NONE, NONE) \
  X(start,             SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(start_orientation, SCRATCH,   NONE, NONE,    NONE, NONE) \
  X(padding,           SCRATCH,   NONE, NONE,    NONE, NONE)

#define WHEEL_LOAD_FIELDS(X) \
  X(impulse,         CACHED, FINITE, APPENDED(impulses), NONE, NONE) \
  X(angular_impulse, CACHED, FINITE, APPENDED(impulses), NONE, NONE)

#define WHEEL_FIELDS(X) \
  X(compression,     SAVED,  RANGE(-1e4f, 1e4f), \
    NUMBER(compression), NUMBER(compression), STEPS(wheels, 0, OWN_FINE_STEPS)) \
  X(spin,            SAVED,  RANGE(-1e12f, 1e12f), \
    NUMBER(spin), NUMBER(spin), STEPS(wheels, 1, OWN_SPIN_STEPS)) \
  X(normal_impulse,  CACHED, FINITE, \
    APPENDED(impulses), COMPUTED(load, record->normal_impulse / substep_seconds), \
    PER_MASS(wheels, 2)) \
  X(forward_impulse, CACHED, FINITE, \
    APPENDED(impulses), NONE, PER_MASS(wheels, 3)) \
  X(side_impulse,    CACHED, FINITE, \
    APPENDED(impulses), NONE, PER_MASS(wheels, 4))

#define CACHED_CONTACT_FIELDS(X) \
  X(feature, CACHED, NONE,   APPENDED(features), NONE, NONE) \
  X(impulse, CACHED, FINITE, APPENDED(impulses), NONE, NONE)

#define JOINT_LENGTH RANGE(-SAVED_MAX_METRES, SAVED_MAX_METRES)
#define JOINT_LIMIT RANGE(-JOINT_UNLIMITED, JOINT_UNLIMITED)
#define JOINT_LOAD RANGE(0, JOINT_UNLIMITED)
#define JOINT_EFFORT RANGE(0, 1e12f)
#define JOINT_AXIS_FIELDS(X) \
  X(low,          SAVED, JOINT_LIMIT,                  NUMBER(low),          NONE, NONE) \
  X(high,         SAVED, JOINT_LIMIT,                  NUMBER(high),         NONE, NONE) \
  X(stiffness,    SAVED, JOINT_EFFORT,                 NUMBER(stiffness),    NONE, NONE) \
  X(damping,      SAVED, JOINT_EFFORT,                 NUMBER(damping),      NONE, NONE) \
  X(rest,         SAVED, JOINT_LENGTH,                 NUMBER(rest),         NONE, NONE) \
  X(friction,     SAVED, JOINT_EFFORT,                 NUMBER(friction),     NONE, NONE) \
  X(motor_speed,  SAVED, RANGE(-MAX_SPEED, MAX_SPEED), NUMBER(motor_speed),  NONE, NONE) \
  X(motor_effort, SAVED, JOINT_EFFORT,                 NUMBER(motor_effort), NONE, NONE) \
  X(servo_target, SAVED, RANGE(-SAVED_MAX_METRES, JOINT_UNLIMITED), \
    NUMBER(servo_target), NONE, NONE)

#define JOINT_END_SCRATCH(X, side) \
  X(ends[side].next,            SCRATCH, NONE, NONE, NONE, NONE) \
  X(ends[side].mobility,        SCRATCH, NONE, NONE, NONE, NONE) \
  X(ends[side].arm,             DERIVED, NONE, NONE, NONE, NONE) \
  X(ends[side].principal_frame, DERIVED, NONE, NONE, NONE, NONE)
#define JOINT_FIELDS(X) \
  X(settings.id,           SAVED,     NONE,             BY_HAND,               NONE, NONE) \
  X(settings.kind,         SAVED,     NONE,             BY_HAND,               NONE, NONE) \
  X(settings.flags,        SAVED,     NONE,             BY_HAND,               NONE, NONE) \
  X(ends[0].anchor,        SAVED,     JOINT_LENGTH,     VECTOR(anchor),        NONE, NONE) \
  X(ends[0].frame,         SAVED,     ROTATION,         VECTOR(frame),         NONE, NONE) \
  X(ends[1].anchor,        SAVED,     JOINT_LENGTH,     VECTOR(other_anchor),  NONE, NONE) \
  X(ends[1].frame,         SAVED,     ROTATION,         VECTOR(other_frame),   NONE, NONE) \
  X(world_anchor.cell,     SAVED,     JOINT_LENGTH,     VECTOR(metres),        NONE, NONE) \
  X(world_anchor.offset,   SAVED,     RANGE(-1, 1),     VECTOR(offset),        NONE, NONE) \
  X(settings.break_force,  SAVED,     JOINT_LOAD,       NUMBER(break_force),   NONE, NONE) \
  X(settings.break_torque, SAVED,     JOINT_LOAD,       NUMBER(break_torque),  NONE, NONE) \
  X(angle,                 SAVED,     JOINT_LENGTH,     NUMBER(angle),         NONE, NONE) \
  X(turns,                 SAVED,     NONE,             NUMBER(turns),         NONE, NONE) \
  X(other_angle,           SAVED,     RANGE(-4, 4),     NUMBER(other_angle),   NONE, NONE) \
  X(phase,                 SAVED,     JOINT_LIMIT,      NUMBER(phase),         NONE, NONE) \
  X(ratio,                 SAVED,     RANGE(-1e3, 1e3), NUMBER(ratio),         NONE, NONE) \
  X(paid_out,              SAVED,     JOINT_LOAD,       NUMBER(paid_out),      NONE, NONE) \
  X(span,                  SAVED,     JOINT_LENGTH,     OPTIONAL_VECTOR(span), NONE, NONE) \
  X(impulse,               CACHED,    FINITE,           VECTOR(impulse),       NONE, NONE) \
  X(angular_impulse,       CACHED,    FINITE,           VECTOR(twist),         NONE, NONE) \
  X(impulse_is_polar,      CACHED,    NONE,             FLAG(polar),           NONE, NONE) \
  X(is_driving,            CACHED,    NONE,             FLAG(driving),         NONE, NONE) \
  X(axes,                  COMPONENT, NONE,             NONE,                  NONE, NONE) \
  X(settings.slots,        DERIVED,   NONE,             NONE,                  NONE, NONE) \
  X(settings.rows,         DERIVED,   NONE,             NONE,                  NONE, NONE) \
  JOINT_END_SCRATCH(X, 0) \
  JOINT_END_SCRATCH(X, 1) \
  X(is_overloaded,         SCRATCH,   NONE,             NONE,                  NONE, NONE) \
  X(activity,              SCRATCH,   NONE,             NONE,                  NONE, NONE) \
  X(next_island,           SCRATCH,   NONE,             NONE,                  NONE, NONE) \
  X(first_block,           SCRATCH,   NONE,             NONE,                  NONE, NONE) \
  X(first_entry,           SCRATCH,   NONE,             NONE,                  NONE, NONE) \
  X(center_offset,         SCRATCH,   NONE,             NONE,                  NONE, NONE) \
  X(pulley_offset,         SCRATCH,   NONE,             NONE,                  NONE, NONE)

// Each record with its table. A controller's state has its table in the kind's own file.
#define EACH_COMPONENT(C) \
  C(BodyHeader, BODY_HEADER_FIELDS) \
  C(BodyState, BODY_STATE_FIELDS) \
  C(BodyProperties, BODY_PROPERTIES_FIELDS) \
  C(SleepState, SLEEP_STATE_FIELDS) \
  C(BodyTickState, BODY_TICK_STATE_FIELDS) \
  C(BodyLoad, BODY_LOAD_FIELDS) \
  C(Force, FORCE_FIELDS) \
  C(BodyExtras, BODY_EXTRAS_FIELDS) \
  C(WheelLoad, WHEEL_LOAD_FIELDS) \
  C(Wheel, WHEEL_FIELDS) \
  C(CachedContact, CACHED_CONTACT_FIELDS) \
  C(JointAxis, JOINT_AXIS_FIELDS) \
  C(Joint, JOINT_FIELDS)
// clang-format on

#endif
