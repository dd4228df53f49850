#include "server/changes/driving.h"

#include "server/changes/change_log.h"
#include "server/protocol/controls.h"

void server_set_controls(ServerState *server, World *world, uint64_t body, Controls controls) {
  Controls before = body_controls(server->sim, world, body);
  body_set_controls(server->sim, world, body, controls);
  Controls after = body_controls(server->sim, world, body);
  // Both have been quantized, so equal controls have equal bits.
  if (memcmp((const char *)&before, (const char *)&after, sizeof after) != 0) {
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
    server_set_controls(server, world, driving->body, (Controls){0});
  }
  if (world != NULL && !has_other_driver) {
    change_log_note_release(server, world, driving->body);
  }
  session->driving = (DrivingState){0};
  input_buffer_stop(&session->input_buffer);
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
    Controls controls;
    if (world->due && input_buffer_take(&session->input_buffer, &controls, &driving->input_tick)) {
      server_set_controls(server, world, driving->body, controls);
    }
    if (world->wanted && driven_count++ < sim->config.max_driven_bodies) {
      body_request_driven_state(sim, world, driving->body, session, driving->input_tick);
    }
  }
}
