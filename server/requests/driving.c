// The requests by which a connection drives a vehicle with inputs.
#include "server/changes/driving.h"
#include "server/changes/change_log.h"
#include "server/requests/commands/shadow.h"
#include "server/requests/handlers.h"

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
  const Shadow unchanged = {.call = call, .world = world};
  ShadowBody vehicle;
  if (world == NULL ||
      (request->body != 0 && !shadow_find_vehicle(&unchanged, request->body, &vehicle))) {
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
