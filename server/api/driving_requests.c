// The requests that control vehicles, and the code that applies the drivers' inputs in each tick.
#include "api/controls.h"
#include "api/handlers.h"
#include "api/subject.h"

Progress handle_set_controls(Host *host, Call *call) {
  const Pb(SetControls) *request = call->request->set_controls;
  const Session *session = call->session;
  Subject vehicle;
  World *world = world_by_id(host->sim, request->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  for (size_t i = 0; i < request->n_bodies; i++) {
    if (!subject_find_vehicle(call, world, request->bodies[i]->body, &vehicle) ||
        !controls_check(request->bodies[i]->controls, &call->status)) {
      status_nest(&call->status, "bodies[%zu]", i);
      return PROGRESS_FAILED;
    }
  }
  for (size_t i = 0; call->rehearsal == NULL && i < request->n_bodies; i++) {
    const Pb(BodyControls) *entry = request->bodies[i];
    subject_find(call, world, entry->body, &vehicle);
    controls_apply(host->sim, world, vehicle.id, controls_read(entry->controls));
    if (session->grant.access != ACCESS_LOGIC) {
      seat_lease_controls(session->seat, world, entry->body);
    }
  }
  return call_reply_done(call);
}

// The I/O thread has already buffered the input. It forwards the request only so that the reply
// stays in order.
Progress handle_input(Host *host, Call *call) {
  (void)host;
  return call_reply_done(call);
}

void host_steer_body(Host *host, World *world, uint64_t body, Steering controls) {
  PackedControls before = controls_of_body(host->sim, world, body);
  controls_apply(host->sim, world, body, controls);
  PackedControls after = controls_of_body(host->sim, world, body);
  if (memcmp(&before, &after, sizeof after) != 0) {
    change_log_note_controls(host, world, body);
  }
}

// Returns NULL if the vehicle or its world is gone.
static World *driven_world(const Sim *sim, const Driven *driving) {
  World *world = world_at(sim, driving->place, driving->world);
  return world != NULL && body_lives(world, driving->body) ? world : NULL;
}

void session_stop_driving(Host *host, Session *session) {
  if (session->driven.body == 0) {
    return;
  }
  const Driven *driving = &session->driven;
  bool has_other_driver = false;
  for (Session **link = &host->drivers; *link != NULL;) {
    const Driven *other = &(*link)->driven;
    if (other == driving) {
      *link = driving->next;
    } else {
      has_other_driver |= other->world == driving->world && other->body == driving->body;
      link = &(*link)->driven.next;
    }
  }
  World *world = driven_world(host->sim, driving);
  if (world != NULL) {
    host_steer_body(host, world, driving->body, (Steering){0});
  }
  if (world != NULL && !has_other_driver) {
    change_log_note_release(host, world, driving->body);
  }
  session->driven = (Driven){0};
  pilot_stop(&session->pilot);
}

Progress handle_drive(Host *host, Call *call) {
  const Pb(Drive) *request = call->request->drive;
  Session *session = call->session;
  World *world = world_by_id(host->sim, request->world, &call->status);
  Subject vehicle;
  if (world == NULL ||
      (request->body != 0 && !subject_find_vehicle(call, world, request->body, &vehicle))) {
    return PROGRESS_FAILED;
  }
  session_stop_driving(host, session);
  if (request->body != 0) {
    session->driven = (Driven){host->drivers, world->id, world->place, request->body, 0};
    host->drivers = session;
    change_log_note_driver(host, world, request->body);
    change_log_flush(host);
    pilot_start(&session->pilot, world->tick, host->sim->config.tick_rate);
    world->version++; // so that a paused world sends the vehicle's state
  }
  return reply_world(host, call, world);
}

void host_steer(Host *host) {
  Sim *sim = host->sim;
  uint32_t driven_count = 0;
  for (Session *session = host->drivers, *next = NULL; session != NULL; session = next) {
    Driven *driving = &session->driven;
    World *world = driven_world(sim, driving);
    next = driving->next;
    if (world == NULL) {
      session_stop_driving(host, session);
      continue;
    }
    Steering controls;
    if (world->due && pilot_take(&session->pilot, &controls, &driving->input_tick)) {
      host_steer_body(host, world, driving->body, controls);
    }
    if (world->wanted && driven_count++ < sim->config.max_cockpits) {
      body_order_cockpit(sim, world, driving->body, session, driving->input_tick);
    }
  }
}
