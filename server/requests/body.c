// The request that reads back the full state of bodies.
#include <stdlib.h>

#include "common/defs/field_rows.h"
#include "common/wire/message_parts.h"
#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/session/permissions.h"
#include "server/state/shape_values.h"

// A BodyState message with the messages that it points to.
typedef struct BodyReport {
  Pb(BodyState) state;
  Pb(Vec3) position;
  Pb(Quat) orientation;
  Pb(VehicleState) vehicle;
  MessageParts parts;
  Pb(PropState) prop;
  BodyShapeReport shape;
  Pb(Locks) locks;
} BodyReport;

// The reply column of the field tables; see shaders/physics/records/state_fields.h.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parts of lists
#define FORM_NONE FIELD_IGNORED
#define FORM_BY_HAND FIELD_IGNORED
#define FORM_NUMBER(field) REPLY_NUMBER, field,
#define FORM_FLAG(field) REPLY_FLAG, field,
#define FORM_VECTOR(field) REPLY_VECTOR, field,
#define FORM_COMPUTED(field, value) REPLY_COMPUTED, field, value
#define FORM_IN(part, binding) REPLY_IN, part, FORM_##binding

#define PART_OF(message, field) \
  ((__typeof__(message->field))message_part(&report->parts, &message->base, (void *)&message->field))
#define REPLY_NUMBER(field, value, message, member) message->field = member;
#define REPLY_FLAG(field, value, message, member) message->field = member != 0;
#define REPLY_VECTOR(field, value, message, member) \
  *PART_OF(message, field) = write_point(point_of_vector(member));
#define REPLY_COMPUTED(field, value, message, member) message->field = (value);
#define REPLY_IN(part, BINDING, field, value, message, member) \
  BINDING(field, value, PART_OF(message, part), member)

#define REPLY_FIELD(member, lifetime, range, checkpoint, reply, own) \
  FIELD_BINDING(FORM_##reply, message, record->member)
// Runs a table over one record.
#define REPLY_RECORD(FIELDS, address, destination) \
  { \
    __typeof__(address) record = address; \
    __typeof__(destination) message = destination; \
    (void)record, (void)message; \
    FIELDS(REPLY_FIELD) \
  }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#define REPLY_STATE(NAME, name, State) REPLY_RECORD(NAME##_STATE_FIELDS, &state->name, vehicle)

static void write_vehicle(const Sim *sim, const World *world, const BodyRecord *body,
                          const VehicleState *state, BodyReport *report) {
  float substep_seconds = sim->substep_seconds;
  uint32_t controller = body->controller;
  Pb(VehicleState) *vehicle = report->state.vehicle = &report->vehicle;
  *vehicle = (Pb(VehicleState))PB(VEHICLE_STATE__INIT);
  vehicle->model = world->models[body->model].name;
  FOR_KIND(REPLY_STATE)
  message_part_list(&report->parts, &vehicle->base, (void *)&vehicle->wheels,
                    world_model(sim, world, body->model)->wheel_count);
  for (size_t i = 0; i < vehicle->n_wheels; i++) {
    REPLY_RECORD(WHEEL_FIELDS, &state->wheels[i], vehicle->wheels[i])
  }
}

static void write_prop(const BodyProperties *properties, const Collider *collider,
                       BodyReport *report) {
  report->prop = (Pb(PropState))PB(PROP_STATE__INIT);
  report->prop.shape = write_body_shape(properties, collider, &report->shape);
  report->prop.scale = report->shape.scale;
  report->prop.mass = properties->mass;
  report->prop.static_ = body_properties_is_static(properties);
  report->prop.kinematic = properties->body_type == BODY_KINEMATIC;
  report->state.prop = &report->prop;
}

static Pb(BodyState) * write_body(const Sim *sim, const World *world, uint64_t id,
                                  const BodyReadback *readback, BodyReport *report) {
  Motion motion = motion_of_body(readback->state.body, &readback->properties);
  *report = (BodyReport){.state = PB(BODY_STATE__INIT),
                         .position = write_point(motion.position),
                         .orientation = write_rotation(motion.orientation)};
  const BodyRecord *body = body_record(world, id);
  if (body_record_is_vehicle(body)) {
    write_vehicle(sim, world, body, &readback->state, report);
  } else {
    write_prop(&readback->properties, looks_find(&world->looks, body->look)->collider, report);
  }
  REPLY_RECORD(BODY_STATE_FIELDS, &readback->state.body, &report->state)
  REPLY_RECORD(BODY_PROPERTIES_FIELDS, &readback->properties, &report->state)
  REPLY_RECORD(SLEEP_STATE_FIELDS, &readback->sleep, &report->state)
  report->state.body = id;
  report->state.tag = body->tag;
  report->state.locks = write_locks(readback->properties.flags, &report->locks);
  report->state.frozen = (readback->properties.flags & BODY_FLAG_FROZEN) != 0;
  report->state.position = &report->position;
  report->state.orientation = &report->orientation;
  return &report->state;
}

static bool check_bodies(Call *call, const World *world, const Pb(GetStates) * request) {
  Status *status = &call->status;
  if (request->n_bodies > SIM_MAX_READBACKS) {
    return status_fail(status, STATUS_TOO_LARGE, "bodies", "%zu are over the limit of %d a request",
                       request->n_bodies, SIM_MAX_READBACKS);
  }
  for (size_t i = 0; i < request->n_bodies; i++) {
    if (!permission_check_body(call, world, request->bodies[i])) {
      status->field[0] = '\0';
      return status_nest(status, "bodies[%zu]", i);
    }
  }
  return true;
}

Progress handle_get_states(ServerState *server, Call *call) {
  const Pb(GetStates) *request = call->request->get_states;
  const World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL || !check_bodies(call, world, request)) {
    return PROGRESS_FAILED;
  }
  const BodyReadback *readbacks = body_read_back(server->sim, world, request->bodies,
                                                 (uint32_t)request->n_bodies, &call->status);
  if (readbacks == NULL) {
    return PROGRESS_FAILED;
  }
  BodyReport *reports = memory_zeroed(request->n_bodies, sizeof *reports);
  Pb(States) states = PB(STATES__INIT);
  states.tick = world->tick;
  states.n_bodies = request->n_bodies;
  states.bodies = memory_zeroed(request->n_bodies, sizeof(Pb(BodyState) *));
  for (size_t i = 0; i < request->n_bodies; i++) {
    states.bodies[i] =
        write_body(server->sim, world, request->bodies[i], &readbacks[i], &reports[i]);
  }
  SERVER_MESSAGE(message, STATES, states, &states);
  call_reply(call, &message);
  free(states.bodies);
  free(reports);
  return PROGRESS_DONE;
}
