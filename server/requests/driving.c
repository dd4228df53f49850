// The requests that control vehicles, and the code that applies the drivers' inputs in each tick.
#include "server/requests/handlers.h"
#include "server/requests/support/command_target.h"
#include "server/requests/support/controls.h"

Progress handle_set_controls(ServerState *server, Call *call) {
  const Pb(SetControls) *request = call->request->set_controls;
  const Session *session = call->session;
  CommandTarget vehicle;
  World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  for (size_t i = 0; i < request->n_bodies; i++) {
    if (!command_target_find_vehicle(call, world, request->bodies[i]->body, &vehicle) ||
        !controls_check(request->bodies[i]->controls, &call->status)) {
      status_nest(&call->status, "bodies[%zu]", i);
      return PROGRESS_FAILED;
    }
  }
  for (size_t i = 0; call->dry_run == NULL && i < request->n_bodies; i++) {
    const Pb(BodyControls) *entry = request->bodies[i];
    command_target_find(call, world, entry->body, &vehicle);
    controls_apply(server->sim, world, vehicle.id, controls_read(entry->controls));
    if (session->grant.access != ACCESS_LOGIC) {
      seat_lease_controls(session->seat, world, entry->body);
    }
  }
  return call_reply_done(call);
}

// The I/O thread has already buffered the input. It forwards the request only so that the reply
// stays in order.
Progress handle_input(ServerState *server, Call *call) {
  (void)server;
  return call_reply_done(call);
}

void server_set_controls(ServerState *server, World *world, uint64_t body,
                         QuantizedControls controls) {
  PackedControls before = controls_of_body(server->sim, world, body);
  controls_apply(server->sim, world, body, controls);
  PackedControls after = controls_of_body(server->sim, world, body);
  if (memcmp(&before, &after, sizeof after) != 0) {
    change_log_note_controls(server, world, body);
  }
}

// Returns NULL if the vehicle or its world is gone.
static World *driven_world(const Sim *sim, const DrivingState *driving) {
  World *world = world_at(sim, driving->world_index, driving->world);
  return world != NULL && body_is_alive(world, driving->body) ? world : NULL;
}

void session_stop_driving(ServerState *server, Session *session) {
  if (session->driving.body == 0) {
    return;
  }
  const DrivingState *driving = &session->driving;
  bool has_other_driver = false;
  for (Session **link = &server->driving_sessions; *link != NULL;) {
    const DrivingState *other = &(*link)->driving;
    if (other == driving) {
      *link = driving->next;
    } else {
      has_other_driver |= other->world == driving->world && other->body == driving->body;
      link = &(*link)->driving.next;
    }
  }
  World *world = driven_world(server->sim, driving);
  if (world != NULL) {
    server_set_controls(server, world, driving->body, (QuantizedControls){0});
  }
  if (world != NULL && !has_other_driver) {
    change_log_note_release(server, world, driving->body);
  }
  session->driving = (DrivingState){0};
  input_buffer_stop(&session->input_buffer);
}

Progress handle_drive(ServerState *server, Call *call) {
  const Pb(Drive) *request = call->request->drive;
  Session *session = call->session;
  World *world = world_by_id(server->sim, request->world, &call->status);
  CommandTarget vehicle;
  if (world == NULL ||
      (request->body != 0 && !command_target_find_vehicle(call, world, request->body, &vehicle))) {
    return PROGRESS_FAILED;
  }
  session_stop_driving(server, session);
  if (request->body != 0) {
    session->driving =
        (DrivingState){server->driving_sessions, world->id, world->index, request->body, 0};
    server->driving_sessions = session;
    change_log_note_driver(server, world, request->body);
    change_log_flush(server);
    input_buffer_start(&session->input_buffer, world->tick, server->sim->config.tick_rate);
    world->version++; // so that a paused world sends the vehicle's state
  }
  return reply_world(server, call, world);
}

void server_apply_inputs(ServerState *server) {
  Sim *sim = server->sim;
  uint32_t driven_count = 0;
  for (Session *session = server->driving_sessions, *next = NULL; session != NULL; session = next) {
    DrivingState *driving = &session->driving;
    World *world = driven_world(sim, driving);
    next = driving->next;
    if (world == NULL) {
      session_stop_driving(server, session);
      continue;
    }
    QuantizedControls controls;
    if (world->due && input_buffer_take(&session->input_buffer, &controls, &driving->input_tick)) {
      server_set_controls(server, world, driving->body, controls);
    }
    if (world->wanted && driven_count++ < sim->config.max_driven_bodies) {
      body_request_driven_state(sim, world, driving->body, session, driving->input_tick);
    }
  }
}
