// Requests that control vehicles, and the drivers' part of each tick.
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

// The I/O thread has taken it already, and sends it here only for its reply to come in order.
Progress handle_input(Host *host, Call *call) {
  (void)host;
  return call_reply_done(call);
}

void host_steer_body(Host *host, World *world, uint64_t body, Steering steering) {
  PackedControls before = controls_of_body(host->sim, world, body);
  controls_apply(host->sim, world, body, steering);
  PackedControls after = controls_of_body(host->sim, world, body);
  if (memcmp(&before, &after, sizeof after) != 0) {
    change_log_note_controls(host, world, body);
  }
}

// NULL if the vehicle or its world is gone.
static World *driven_world(const Sim *sim, const Driven *driven) {
  World *world = world_at(sim, driven->place, driven->world);
  return world != NULL && body_lives(world, driven->body) ? world : NULL;
}

void session_stop_driving(Host *host, Session *session) {
  if (session->driven.body == 0) {
    return;
  }
  const Driven *driven = &session->driven;
  bool has_other_driver = false;
  for (Session **link = &host->drivers; *link != NULL;) {
    const Driven *other = &(*link)->driven;
    if (other == driven) {
      *link = driven->next;
    } else {
      has_other_driver |= other->world == driven->world && other->body == driven->body;
      link = &(*link)->driven.next;
    }
  }
  World *world = driven_world(host->sim, driven);
  if (world != NULL) {
    host_steer_body(host, world, driven->body, (Steering){0});
  }
  if (world != NULL && !has_other_driver) {
    change_log_note_release(host, world, driven->body);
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
  uint32_t cockpits = 0;
  for (Session *session = host->drivers, *next = NULL; session != NULL; session = next) {
    Driven *driven = &session->driven;
    World *world = driven_world(sim, driven);
    next = driven->next;
    if (world == NULL) {
      session_stop_driving(host, session);
      continue;
    }
    Steering steering;
    if (world->due && pilot_take(&session->pilot, &steering, &driven->input_tick)) {
      host_steer_body(host, world, driven->body, steering);
    }
    if (world->wanted && cockpits++ < sim->config.max_cockpits) {
      body_order_cockpit(sim, world, driven->body, session, driven->input_tick);
    }
  }
}
