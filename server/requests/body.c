// The request that reads back the full state of bodies.
#include <stdlib.h>

#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/session/permissions.h"
#include "server/state/shape_values.h"

// A BodyState message with the messages that it points to.
typedef struct BodyReport {
  Pb(BodyState) state;
  Pb(Vec3) position, velocity, angular_velocity;
  Pb(Quat) orientation;
  Pb(VehicleState) vehicle;
  Pb(WheelState) wheels[MAX_WHEELS];
  Pb(WheelState) * wheel_list[MAX_WHEELS];
  Pb(HoverState) hover;
  Pb(PropState) prop;
  BodyShapeReport shape;
} BodyReport;

static void write_vehicle(const Sim *sim, const World *world, uint32_t model_number,
                          const VehicleState *state, BodyReport *report) {
  const VehicleModel *model = world_model(sim, world, model_number);
  report->vehicle = (Pb(VehicleState))PB(VEHICLE_STATE__INIT);
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    Pb(WheelState) *wheel = report->wheel_list[i] = &report->wheels[i];
    *wheel = (Pb(WheelState))PB(WHEEL_STATE__INIT);
    wheel->compression = state->wheels[i].compression;
    wheel->load = state->wheels[i].normal_impulse / sim->substep_seconds;
    wheel->spin = state->wheels[i].spin;
  }
  report->vehicle.model = world->models[model_number].name;
  report->vehicle.steer_angle = state->vehicle.steer_angle;
  report->vehicle.turbo = 1 - state->vehicle.turbo_used;
  report->vehicle.hull_contacts = state->vehicle.hull_contacts;
  report->vehicle.n_wheels = model->wheel_count;
  report->vehicle.wheels = report->wheel_list;
  report->state.vehicle = &report->vehicle;
}

static void write_prop(const BodyProperties *properties, const Collider *collider,
                       BodyReport *report) {
  report->prop = (Pb(PropState))PB(PROP_STATE__INIT);
  report->prop.shape = write_body_shape(properties, collider, &report->shape);
  report->prop.scale = report->shape.scale;
  report->prop.mass = properties->mass;
  report->prop.static_ = body_properties_is_static(properties);
  report->prop.kinematic = (properties->flags & BODY_FLAG_KINEMATIC) != 0;
  report->state.prop = &report->prop;
}

static Pb(BodyState) * write_body(const Sim *sim, const World *world, uint64_t id,
                                  const BodyReadback *readback, BodyReport *report) {
  Motion motion = motion_of_body(readback->state.body, &readback->properties);
  *report = (BodyReport){.state = PB(BODY_STATE__INIT),
                         .position = write_point(motion.position),
                         .velocity = write_point(point_of_vector(motion.velocity)),
                         .angular_velocity = write_point(point_of_vector(motion.angular_velocity)),
                         .orientation = write_rotation(motion.orientation)};
  const BodyRecord *record = body_record(world, id);
  if (body_record_is_vehicle(record)) {
    write_vehicle(sim, world, record->model, &readback->state, report);
  } else {
    write_prop(&readback->properties, looks_find(&world->looks, record->look)->collider, report);
  }
  if (record->role == ROLE_HOVER) {
    report->hover = (Pb(HoverState))PB(HOVER_STATE__INIT);
    report->hover.clearance =
        readback->clearance < 0.5f * CUSHION_NONE ? readback->clearance : INFINITY;
    report->hover.distant = readback->distant != 0;
    report->vehicle.hover = &report->hover;
  }
  report->state.asleep = readback->asleep != 0;
  report->state.body = id;
  report->state.tag = record->tag;
  report->state.frozen = (readback->properties.flags & BODY_FLAG_FROZEN) != 0;
  report->state.position = &report->position;
  report->state.orientation = &report->orientation;
  report->state.velocity = &report->velocity;
  report->state.angular_velocity = &report->angular_velocity;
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
