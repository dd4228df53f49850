// The requests that control vehicles.
#include "server/changes/driving.h"
#include "server/changes/change_log.h"
#include "server/protocol/controls.h"
#include "server/requests/handlers.h"
#include "server/requests/support/command_target.h"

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
