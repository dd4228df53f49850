#include "server/checkpoint/saved_fields.h"

#include <assert.h>

#include "common/defs/wheeled_model.h"
#include "server/sim/joint.h"
#include "server/sim/trigger.h"

static_assert(JOINT_FIXED == PB(SAVED_JOINT__KIND__FIXED) &&
                  JOINT_BALL == PB(SAVED_JOINT__KIND__BALL) &&
                  JOINT_HINGE == PB(SAVED_JOINT__KIND__HINGE) &&
                  JOINT_DISTANCE == PB(SAVED_JOINT__KIND__DISTANCE) &&
                  JOINT_SLIDER == PB(SAVED_JOINT__KIND__SLIDER) &&
                  JOINT_GENERAL == PB(SAVED_JOINT__KIND__GENERAL) &&
                  JOINT_GEAR == PB(SAVED_JOINT__KIND__GEAR) &&
                  JOINT_PULLEY == PB(SAVED_JOINT__KIND__PULLEY),
              "these are stored as they are");
static_assert(BODY_DYNAMIC == (int)PB(SAVED_PROP__MOTION__DYNAMIC) &&
                  BODY_STATIC == (int)PB(SAVED_PROP__MOTION__STATIC) &&
                  BODY_KINEMATIC == (int)PB(SAVED_PROP__MOTION__KINEMATIC),
              "these are stored as they are");
static_assert(SHAPE_BOX == (int)PB(SAVED_PROP__FORM__BOX) &&
                  SHAPE_SPHERE == (int)PB(SAVED_PROP__FORM__SPHERE) &&
                  SHAPE_CAPSULE == (int)PB(SAVED_PROP__FORM__CAPSULE) &&
                  SHAPE_MESH == (int)PB(SAVED_PROP__FORM__MESH) &&
                  SHAPE_CYLINDER == (int)PB(SAVED_PROP__FORM__CYLINDER),
              "these are stored as they are");

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parts of lists
#define FIELD_SIZE(member, ...) + sizeof record.member
#define CHECK_TABLE(Record, FIELDS) \
  { \
    Record record; \
    static_assert(0 FIELDS(FIELD_SIZE) == sizeof record, \
                  "each member of " #Record " needs one row in " #FIELDS); \
  }
#define CHECK_STATE_TABLE(NAME, name, State) CHECK_TABLE(State, NAME##_STATE_FIELDS)
__attribute__((unused)) static void check_tables(void) {
  EACH_COMPONENT(CHECK_TABLE)
  EACH_KIND(CHECK_STATE_TABLE)
}

// The record of each SLOT_STATE buffer has a table. Words are packed controls, whose table is their
// kind's list of parts.
#define HAS_TABLE(Record, FIELDS) HAS_FIELD_TABLE_##Record = 1,
#define STATE_HAS_TABLE(NAME, name, State) HAS_TABLE(State, NAME##_STATE_FIELDS)
enum { EACH_COMPONENT(HAS_TABLE) EACH_KIND(STATE_HAS_TABLE) HAS_FIELD_TABLE_uint32_t = 1 };
#define CHECK_BUFFER(row, Record, declarator, count, lifetime, ...) \
  IF_SLOT_STATE_##lifetime(static_assert(HAS_FIELD_TABLE_##Record, #Record " has a table");)
EACH_BUFFER(CHECK_BUFFER, ROW_IGNORED)

// A row goes in the variable that its lifetime names. A binding that does not suit the lifetime
// leaves a name undefined.
#define MESSAGE_OF_SAVED saved
#define MESSAGE_OF_UNHASHED saved
#define MESSAGE_OF_PROP prop
#define MESSAGE_OF_CACHED cache
#define NO_BINDING_FOR_MESSAGE_OF_DERIVED
#define NO_BINDING_FOR_MESSAGE_OF_SCRATCH
#define NO_BINDING_FOR_MESSAGE_OF_COMPONENT

#define FORM_NONE TRANSFER_NONE
#define FORM_BY_HAND FIELD_IGNORED
#define FORM_NUMBER(field) TRANSFER_NUMBER, field
#define FORM_OPTIONAL_NUMBER(field) TRANSFER_OPTIONAL_NUMBER, field
#define FORM_FLAG(field) TRANSFER_FLAG, field
#define FORM_VECTOR(field) TRANSFER_VECTOR, field
#define FORM_OPTIONAL_VECTOR(field) TRANSFER_OPTIONAL_VECTOR, field
#define FORM_APPENDED(list) TRANSFER_APPENDED, list
#define FORM_IN(part, binding) TRANSFER_IN, part, FORM_##binding
#define FORM_PRESENCE(part) TRANSFER_PRESENCE, part

#define TRANSFER_NONE(message, member, range) NO_BINDING_FOR_##message
#define TRANSFER_NUMBER(field, message, member, range) \
  if (message != NULL) { \
    static_assert(sizeof message->field == sizeof member, #field " is one number"); \
    transfer_number(transfer, #field, FIELD_VALUE(member, range), &message->field); \
  }
#define TRANSFER_OPTIONAL_NUMBER(field, message, member, range) \
  TRANSFER_NUMBER(field, message, member, range) \
  if (message != NULL && !transfer_restores(transfer)) { \
    message->has_##field = message->field != 0; \
  }
#define TRANSFER_FLAG(field, message, member, range) \
  if (message != NULL) { \
    transfer_flag(transfer, &member, &message->field); \
  }
#define TRANSFER_VECTOR(field, message, member, range) \
  if (message != NULL) { \
    transfer_vector(transfer, #field, FIELD_VALUE(member, range), (void *)&message->field, \
                    &message->n_##field); \
  }
#define TRANSFER_OPTIONAL_VECTOR(field, message, member, range) \
  if (message != NULL && (message->n_##field > 0 || !transfer_restores(transfer))) { \
    TRANSFER_VECTOR(field, message, member, range) \
  }
#define TRANSFER_APPENDED(list, message, member, range) \
  if (message != NULL) { \
    transfer_appended(transfer, #list, FIELD_VALUE(member, range), (void *)&message->list, \
                      &message->n_##list); \
  }
#define TRANSFER_IN(part, BINDING, field, message, member, range) \
  if (message != NULL && !transfer->has_failed) { \
    __typeof__(message->part) inner = transfer_restores(transfer) \
        ? message->part : message_part(transfer->parts, &message->base, (void *)&message->part); \
    BINDING(field, inner, member, range) \
    if (transfer->has_failed) { \
      status_nest(transfer->status, #part); \
    } \
  }
#define TRANSFER_PRESENCE(part, message, member, range) \
  if (message != NULL && transfer_restores(transfer)) { \
    member = message->part != NULL; \
  } else if (message != NULL && member == 0) { \
    message->part = NULL; \
  }

#define TRANSFER_FIELD(member, lifetime, range, checkpoint, reply, own) \
  FIELD_BINDING(FORM_##checkpoint, MESSAGE_OF_##lifetime, record->member, range)
// Runs a table over one record.
#define TRANSFER_RECORD(FIELDS, address) \
  { \
    __typeof__(address) record = address; \
    (void)record; \
    FIELDS(TRANSFER_FIELD) \
  }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

// NOLINTBEGIN(readability-function-cognitive-complexity): each row of a table is a branch
static void transfer_properties(Transfer *transfer, BodyProperties *record, Pb(LiveBody) * saved,
                                Pb(SavedProp) * prop) {
  BODY_PROPERTIES_FIELDS(TRANSFER_FIELD)
}

bool transfer_body(Transfer *transfer, SlotState *state, Pb(LiveBody) * saved,
                   Pb(BodyCache) * cache) {
  TRANSFER_RECORD(BODY_HEADER_FIELDS, &state->header)
  TRANSFER_RECORD(BODY_STATE_FIELDS, &state->body)
  transfer_properties(transfer, &state->properties, saved, NULL);
  TRANSFER_RECORD(BODY_TICK_STATE_FIELDS, &state->tick_state)
  TRANSFER_RECORD(SLEEP_STATE_FIELDS, &state->tick_state.sleep)
  TRANSFER_RECORD(BODY_LOAD_FIELDS, &state->load)
  TRANSFER_RECORD(BODY_EXTRAS_FIELDS, &state->extras)
  if (!controller_has(state->properties.controller, CONTROLLER_HAS_WHEELS)) {
    TRANSFER_RECORD(WHEEL_LOAD_FIELDS, &state->wheel_load)
  }
  return !transfer->has_failed;
}

bool transfer_prop(Transfer *transfer, BodyProperties *record, Pb(SavedProp) * prop) {
  transfer_properties(transfer, record, NULL, prop);
  return !transfer->has_failed;
}

bool transfer_force(Transfer *transfer, Force *record, Pb(SavedForce) * saved) {
  FORCE_FIELDS(TRANSFER_FIELD)
  if (transfer_restores(transfer)) {
    record->flags = (saved->local ? FORCE_IS_LOCAL : 0) | (saved->at_point ? FORCE_HAS_POINT : 0);
  } else {
    saved->local = (record->flags & FORCE_IS_LOCAL) != 0;
    saved->at_point = (record->flags & FORCE_HAS_POINT) != 0;
  }
  return !transfer->has_failed;
}

static bool transfer_wheel(Transfer *transfer, Wheel *record, Pb(SavedWheel) * saved,
                           Pb(BodyCache) * cache) {
  WHEEL_FIELDS(TRANSFER_FIELD)
  return !transfer->has_failed;
}

static void transfer_wheels(Transfer *transfer, SlotState *state, uint32_t wheel_count,
                            Pb(SavedVehicle) * saved, Pb(BodyCache) * cache) {
  if (saved != NULL && !transfer_restores(transfer)) {
    message_part_list(transfer->parts, &saved->base, (void *)&saved->wheels, wheel_count);
  }
  for (uint32_t i = 0; i < wheel_count && !transfer->has_failed; i++) {
    if (!transfer_wheel(transfer, &state->wheels[i], saved ? saved->wheels[i] : NULL, cache) &&
        saved != NULL) {
      status_nest(transfer->status, "wheels[%u]", i);
    }
  }
  if (cache != NULL && transfer_restores(transfer)) {
    state->wheeled.contact_count =
        cache->n_features <= MAX_CONTACTS ? (uint32_t)cache->n_features : 0;
  }
  for (uint32_t i = 0; i < state->wheeled.contact_count; i++) {
    TRANSFER_RECORD(CACHED_CONTACT_FIELDS, &state->contacts[i])
  }
}

#define TRANSFER_STATE(NAME, name, State) TRANSFER_RECORD(NAME##_STATE_FIELDS, &state->name)

bool transfer_controller(Transfer *transfer, SlotState *state, uint32_t controller,
                         uint32_t wheel_count, Pb(SavedVehicle) * saved, Pb(BodyCache) * cache) {
  FOR_KIND(TRANSFER_STATE)
  if (controller_has(controller, CONTROLLER_HAS_WHEELS)) {
    transfer_wheels(transfer, state, wheel_count, saved, cache);
  }
  return !transfer->has_failed;
}

bool transfer_joint(Transfer *transfer, Joint *record, Pb(SavedJoint) * saved,
                    Pb(JointCache) * cache) {
  JOINT_FIELDS(TRANSFER_FIELD)
  return !transfer->has_failed;
}

bool transfer_joint_axis(Transfer *transfer, JointAxis *record, Pb(SavedJointAxis) * saved) {
  JOINT_AXIS_FIELDS(TRANSFER_FIELD)
  return !transfer->has_failed;
}

bool transfer_joint_frame(Transfer *transfer, Quat *given_frame, Pb(SavedJoint) * saved) {
  TRANSFER_OPTIONAL_VECTOR(given_frame, saved, *given_frame, ROTATION)
  return !transfer->has_failed;
}
// NOLINTEND(readability-function-cognitive-complexity)

bool transfer_move(Transfer *transfer, Motion *record, Pb(SavedMove) * saved) {
  TRANSFER_VECTOR(orientation, saved, record->orientation, ROTATION)
  TRANSFER_VECTOR(velocity, saved, record->velocity, RANGE(-MAX_SPEED, MAX_SPEED))
  TRANSFER_VECTOR(angular_velocity, saved, record->angular_velocity,
                  RANGE(-MAX_ANGULAR_SPEED, MAX_ANGULAR_SPEED))
  return !transfer->has_failed;
}

bool transfer_trigger(Transfer *transfer, Trigger *record, Pb(SavedTrigger) * saved) {
  TRANSFER_VECTOR(metres, saved, record->position.cell, RANGE(-SAVED_MAX_METRES, SAVED_MAX_METRES))
  TRANSFER_VECTOR(offset, saved, record->position.offset, RANGE(-1, 1))
  TRANSFER_VECTOR(orientation, saved, record->orientation, ROTATION)
  TRANSFER_VECTOR(half_size, saved, record->extent, RANGE(0, SHAPE_MAX_SIZE / 2))
  TRANSFER_NUMBER(radius, saved, record->radius, RANGE(0, SHAPE_MAX_SIZE / 2))
  return !transfer->has_failed;
}
