#include "server/checkpoint/saved_layout.h"

#include "common/defs/wheeled_model.h"
#include "server/sim/joint.h"
#include "server/sim/trigger.h"
#include <assert.h>

const NumberField saved_body_numbers[] = {
    POSITION_FIELDS(LiveBody, SlotState, body.position, SAVED_MAX_POSITION),
    ROTATION_FIELD(LiveBody, orientation, SlotState, body.orientation),
    VECTOR_FIELD(LiveBody, velocity, SlotState, body.velocity, -SAVED_MAX_SPEED, SAVED_MAX_SPEED),
    VECTOR_FIELD(LiveBody, angular_velocity, SlotState, body.angular_velocity,
                 -SAVED_MAX_ANGULAR_SPEED, SAVED_MAX_ANGULAR_SPEED),
    NUMBER_FIELD(LiveBody, contact_threshold, SlotState, properties.contact_threshold, 0, 1e11f),
    {0}};

const NumberField saved_force_numbers[] = {
    VECTOR_FIELD(SavedForce, force, Force, linear, -1e12f, 1e12f),
    VECTOR_FIELD(SavedForce, torque, Force, angular, -1e12f, 1e12f),
    VECTOR_FIELD(SavedForce, point, Force, point, -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE),
    {0}};

const NumberField saved_vehicle_numbers[] = {
    NUMBER_FIELD(SavedVehicle, steer_angle, Vehicle, steer_angle, -2, 2),
    NUMBER_FIELD(SavedVehicle, turbo_used, Vehicle, turbo_used, 0, 1.001f),
    NUMBER_FIELD(SavedVehicle, jump_wait, Vehicle, jump_wait, 0, SAVED_MAX_SECONDS),
    NUMBER_FIELD(SavedVehicle, lying_time, Vehicle, overturned_seconds, 0, SAVED_MAX_SECONDS),
    NUMBER_FIELD(SavedVehicle, righting_time_left, Vehicle, righting_time_left, 0,
                 SAVED_MAX_SECONDS),
    {0}};

// A checkpoint may lack these.
const NumberField saved_ground_numbers[] = {
    VECTOR_FIELD(SavedVehicle, ground_velocity, Vehicle, ground_velocity, -1e12f, 1e12f), {0}};

const NumberField saved_wheel_numbers[] = {
    NUMBER_FIELD(SavedWheel, compression, Wheel, compression, -1e4f, 1e4f),
    NUMBER_FIELD(SavedWheel, spin, Wheel, spin, -1e12f, 1e12f),
    {0}};

const NumberField saved_hover_numbers[] = {
    VECTOR_FIELD(SavedHover, carried, FieldSamples, hover.carrier_velocity, -1e12f, 1e12f),
    NUMBER_FIELD(SavedHover, clearance, FieldSamples, engines[0].nearest[0].clearance, -ANY_NUMBER,
                 ANY_NUMBER),
    {0}};

const NumberField saved_sleep_numbers[] = {
    VECTOR_FIELD(BodyCache, rest_offset, SleepState, offset, -1, 1),
    NUMBER_FIELD(BodyCache, rest_seconds, SleepState, seconds, 0, SLEEP_SECONDS),
    {0}};

const NumberField saved_joint_cache_numbers[] = {
    VECTOR_FIELD(JointCache, impulse, Joint, impulse, -ANY_NUMBER, ANY_NUMBER),
    VECTOR_FIELD(JointCache, twist, Joint, angular_impulse, -ANY_NUMBER, ANY_NUMBER),
    NUMBER_FIELD(JointCache, motor, Joint, motor_impulse, -ANY_NUMBER, ANY_NUMBER),
    NUMBER_FIELD(JointCache, stop, Joint, limit_impulse, -ANY_NUMBER, ANY_NUMBER),
    {0}};

size_t body_cache_find_impulses(SlotState *state, uint32_t wheel_count, void **vectors) {
  void **next = vectors;
  *next++ = &state->vehicle.wheel_impulse;
  *next++ = &state->vehicle.wheel_angular_impulse;
  for (uint32_t i = 0; i < wheel_count; i++) {
    *next++ = (char *)&state->wheels[i] + offsetof(Wheel, normal_impulse);
  }
  for (uint32_t i = 0; i < state->vehicle.contact_count; i++) {
    *next++ = &state->contacts[i].impulse;
  }
  return (size_t)(next - vectors);
}

static_assert(JOINT_FIXED == PB(SAVED_JOINT__KIND__FIXED) &&
                  JOINT_BALL == PB(SAVED_JOINT__KIND__BALL) &&
                  JOINT_HINGE == PB(SAVED_JOINT__KIND__HINGE) &&
                  JOINT_DISTANCE == PB(SAVED_JOINT__KIND__DISTANCE),
              "these are stored as they are");

const NumberField saved_joint_numbers[] = {
    VECTOR_FIELD(SavedJoint, anchor, Joint, ends[0].anchor, -SAVED_MAX_METRES, SAVED_MAX_METRES),
    ROTATION_FIELD(SavedJoint, frame, Joint, ends[0].frame),
    VECTOR_FIELD(SavedJoint, other_anchor, Joint, ends[1].anchor, -SAVED_MAX_METRES,
                 SAVED_MAX_METRES),
    ROTATION_FIELD(SavedJoint, other_frame, Joint, ends[1].frame),
    POSITION_FIELDS(SavedJoint, Joint, world_anchor, SAVED_MAX_METRES),
    NUMBER_FIELD(SavedJoint, low, Joint, settings.low, -JOINT_UNLIMITED, JOINT_UNLIMITED),
    NUMBER_FIELD(SavedJoint, high, Joint, settings.high, -JOINT_UNLIMITED, JOINT_UNLIMITED),
    NUMBER_FIELD(SavedJoint, motor_speed, Joint, settings.motor_speed, -MAX_ANGULAR_SPEED,
                 MAX_ANGULAR_SPEED),
    NUMBER_FIELD(SavedJoint, motor_torque, Joint, settings.motor_torque, 0, 1e12f),
    NUMBER_FIELD(SavedJoint, break_force, Joint, settings.break_force, 0, JOINT_UNLIMITED),
    NUMBER_FIELD(SavedJoint, break_torque, Joint, settings.break_torque, 0, JOINT_UNLIMITED),
    {0}};

static_assert(SHAPE_BOX == (int)PB(SAVED_PROP__FORM__BOX) &&
                  SHAPE_SPHERE == (int)PB(SAVED_PROP__FORM__SPHERE) &&
                  SHAPE_CAPSULE == (int)PB(SAVED_PROP__FORM__CAPSULE) &&
                  SHAPE_MESH == (int)PB(SAVED_PROP__FORM__MESH),
              "these are stored as they are");

// The limits of SpawnProp, widened for derived values and for rounding.
const NumberField saved_prop_numbers[] = {
    VECTOR_FIELD(SavedProp, middle, BodyProperties, hull.center, -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE),
    VECTOR_FIELD(SavedProp, half_size, BodyProperties, hull.extent, 0, SHAPE_MAX_SIZE),
    VECTOR_FIELD(SavedProp, origin, BodyProperties, origin, -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE),
    NUMBER_FIELD(SavedProp, mass, BodyProperties, mass, 1e-24f, 1e24f),
    VECTOR_FIELD(SavedProp, inertia, BodyProperties, inertia, 1e-32f, ANY_NUMBER),
    ROTATION_FIELD(SavedProp, principal_axes, BodyProperties, principal),
    NUMBER_FIELD(SavedProp, friction, BodyProperties, friction, 0, MAX_FRICTION),
    NUMBER_FIELD(SavedProp, restitution, BodyProperties, restitution, 0, 1),
    NUMBER_FIELD(SavedProp, linear_damping, BodyProperties, linear_damping, 0, 1000),
    NUMBER_FIELD(SavedProp, angular_damping, BodyProperties, angular_damping, 0, 1000),
    {0}};

const NumberField saved_move_numbers[] = {
    ROTATION_FIELD(SavedMove, orientation, Motion, orientation),
    VECTOR_FIELD(SavedMove, velocity, Motion, velocity, -MAX_SPEED, MAX_SPEED),
    VECTOR_FIELD(SavedMove, angular_velocity, Motion, angular_velocity, -MAX_ANGULAR_SPEED,
                 MAX_ANGULAR_SPEED),
    {0}};

const NumberField saved_trigger_numbers[] = {
    POSITION_FIELDS(SavedTrigger, Trigger, position, SAVED_MAX_METRES),
    ROTATION_FIELD(SavedTrigger, orientation, Trigger, orientation),
    VECTOR_FIELD(SavedTrigger, half_size, Trigger, extent, 0, SHAPE_MAX_SIZE / 2),
    NUMBER_FIELD(SavedTrigger, radius, Trigger, radius, 0, SHAPE_MAX_SIZE / 2),
    {0}};
