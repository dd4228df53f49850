#include "api/service.h"

#include <stdlib.h>

#include "api/keeper.h"
#include "api/player_view.h"
#include "api/presence.h"
#include "api/tidings.h"
#include "base/clock.h"
#include "base/log.h"
#include "sim/world.h"

// Requests get at least this long after every tick, however late the tick is.
static const uint64_t min_serving_ns = 2 * NS_PER_MS;

static void run_timed_as_logging(Host *host, void (*work)(Host *host)) {
  uint64_t start_ns = clock_now_ns();
  work(host);
  if (host->wal != NULL) {
    host->wal->tick_ns += clock_now_ns() - start_ns;
  }
}

// `due_ns` is 0 for a step of paused worlds.
static void tick_marked_worlds(Service *service, uint64_t due_ns) {
  Host *host = &service->host;
  Frame *frame = NULL;
  Status ignored;
  host->steps_due = false;
  presence_tend(host);
  if (service->driver.steer != NULL) {
    service->driver.steer(service->driver.user);
  }
  host_steer(host);
  run_timed_as_logging(host, change_log_open_tick);
  if (sim_tick(host->sim, &frame, &ignored) && frame != NULL) {
    unsynced_ids_hide(&host->change_log.unsynced, frame);
    frame->is_real_time = due_ns != 0;
    frame->due_ns = due_ns != 0 ? due_ns : clock_now_ns();
    player_views_aim(host, frame);
    Note *message = &service->frame_notes[frame->ring_slot];
    *message = (Note){.kind = NOTE_FRAME, .frame = frame};
    host_post(host, message);
  }
  change_log_close_tick(host);
  presence_lapse_controls(host);
  batches_run_due(host);
  run_timed_as_logging(host, host_send);
  recorder_tend(host);
}

// Returns when the next tick is due.
static uint64_t tick_in_real_time(Service *service, uint64_t due_ns) {
  Sim *sim = service->host.sim;
  uint64_t start_ns = clock_now_ns();
  uint32_t skipped = 0;
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    World *world = sim->worlds[world_index];
    if (world != NULL) {
      bool skips = !world->paused && world->cost.holds_ticks;
      world->due = !world->paused && !skips;
      world->cost.skipped_ticks += skips;
      skipped += skips;
      world->wanted = world->watchers > 0;
    }
  }
  tick_marked_worlds(service, due_ns);

  uint64_t period_ns = NS_PER_SECOND / sim->config.tick_rate;
  uint64_t end_ns = clock_now_ns();
  uint64_t next_ns = due_ns + period_ns;
  vitals_record_tick(&service->host.vitals, sim, start_ns, end_ns, end_ns > next_ns, skipped);
  return fair_share_settle(&service->host.fair_share, sim, start_ns, end_ns, next_ns);
}

// Moves calls from the inbox to their sessions. Blocks until `deadline_ns` only if no session is
// busy.
static void take_calls(Service *service, uint64_t deadline_ns) {
  Queue calls = mailbox_take(&service->inbox, service->busy_sessions.first ? 0 : deadline_ns);
  for (Call *call = NULL; (call = queue_pop(&calls)) != NULL;) {
    Session *session = call->session;
    if (session->current == NULL) {
      session->current = call;
      queue_push(&service->busy_sessions, &session->link);
    } else {
      queue_push(&session->waiting, &call->note.link);
    }
  }
}

static void serve_session(Service *service, Session *session) {
  Call *call = session->current;
  bool finished = true;
  if (call->request == NULL) {
    host_end_session(&service->host, session);
  } else {
    const World *payer = fair_share_payer(service->host.sim, call);
    if (payer != NULL && payer->cost.holds_requests) {
      queue_push(&service->parked_sessions, &session->link);
      return;
    }
    uint64_t start_ns = clock_now_ns();
    finished = host_serve(&service->host, call) != PROGRESS_AGAIN;
    fair_share_charge(&service->host.fair_share, service->host.sim, call, start_ns);
  }
  if (finished) {
    session->current = queue_pop(&session->waiting);
  }
  if (session->current != NULL) {
    bool parks = session->current->waits;
    queue_push(parks ? &service->parked_sessions : &service->busy_sessions, &session->link);
  }
  // This comes last, since the I/O thread frees a session as soon as it gets the call that ends it.
  if (finished) {
    host_post(&service->host, &call->note);
  }
}

// Gives each busy session at most one turn, then ticks the paused worlds that those turns stepped.
static void serve_round(Service *service, uint64_t deadline_ns) {
  const Link *last = service->busy_sessions.last;
  for (bool more = service->busy_sessions.first != NULL; more;) {
    Session *session = queue_pop(&service->busy_sessions);
    more = &session->link != last;
    serve_session(service, session);
    more = more && clock_now_ns() < deadline_ns;
  }
  host_follow_jobs(&service->host);
  host_send(&service->host);
  if (service->host.steps_due) {
    uint64_t start_ns = clock_now_ns();
    tick_marked_worlds(service, 0);
    fair_share_note_step(&service->host.fair_share, service->host.sim, start_ns);
  }
}

// Runs right after a tick, when the next tick is furthest off. Also gives the parked sessions
// another turn.
static void poll_storage(Service *service) {
  if (service->host.wal != NULL) {
    wal_tend(service->host.wal);
  }
  if (service->host.keeper != NULL) {
    keeper_tend(service->host.keeper);
  }
  for (Link *session = NULL; (session = queue_pop(&service->parked_sessions)) != NULL;) {
    queue_push(&service->busy_sessions, session);
  }
}

static void *run_loop(void *user) {
  Service *service = user;
  const Status *failure = &service->host.sim->failure;
  uint64_t due_ns = clock_now_ns();
  while (!atomic_load(&service->stopping)) {
    due_ns = tick_in_real_time(service, due_ns);
    poll_storage(service);
    uint64_t serve_until_ns = clock_now_ns() + min_serving_ns;
    serve_until_ns = serve_until_ns > due_ns ? serve_until_ns : due_ns;
    uint64_t now_ns = 0;
    do {
      take_calls(service, due_ns);
      serve_round(service, serve_until_ns);
      now_ns = clock_now_ns();
    } while (now_ns < due_ns || (now_ns < serve_until_ns && service->busy_sessions.first != NULL));

    if (failure->code != STATUS_OK && service->failure_note.kind != NOTE_FAILURE) {
      log_error("%s", failure->message);
      service->failure_note.kind = NOTE_FAILURE;
      host_post(&service->host, &service->failure_note);
    }
  }
  return NULL;
}

static void wake_inbox(void *inbox) { mailbox_nudge(inbox); }

bool service_init(Service *service, Sim *sim, uint32_t max_connections, Status *status) {
  *service = (Service){.host = {.sim = sim, .max_connections = max_connections}};
  seats_init(&service->host.seats, sim->config.max_worlds);
  service->host.rosters = memory_zeroed(sim->config.max_worlds, sizeof(Roster));
  service->host.level_lists = memory_zeroed(sim->config.max_worlds, sizeof(LevelList));
  news_init(&service->host.news, sim->config.max_worlds);
  batches_init(&service->host.batches, sim->config.max_worlds);
  change_log_init(&service->host.change_log, sim->config.max_worlds);
  recorder_init(&service->host.recorder, sim->config.max_worlds);
  vitals_init(&service->host.vitals);
  mailbox_init(&service->host.outbox);
  mailbox_init(&service->inbox);
  sim->listener = tidings_listener(&service->host);
  return workshop_init(&service->host.workshop, sim->gpu, wake_inbox, &service->inbox, status);
}

void service_deinit(Service *service) {
  workshop_stop(&service->host.workshop);
  host_follow_jobs(&service->host);
  change_log_flush(&service->host);
  recorder_deinit(&service->host);
  change_log_deinit(&service->host.change_log, service->host.sim->config.max_worlds);
  for (size_t i = 0; i < MAX_FUNCTIONS; i++) {
    bytes_free(&service->host.function_sources[i]);
  }
  seats_deinit(&service->host.seats);
  for (uint32_t world_index = 0; world_index < service->host.sim->config.max_worlds; world_index++) {
    roster_deinit(&service->host.rosters[world_index]);
    bytes_free(&service->host.level_lists[world_index].levels);
  }
  free(service->host.rosters);
  free(service->host.level_lists);
  bytes_free(&service->host.owned_in_fog);
  batches_deinit(&service->host);
  sim_clear(service->host.sim);
  workshop_deinit(&service->host.workshop);
  service->host.sim->listener = (SimListener){0};
  mailbox_deinit(&service->inbox);
  mailbox_deinit(&service->host.outbox);
  news_deinit(&service->host.news);
  vitals_deinit(&service->host.vitals);
}

bool service_start(Service *service, void (*wake)(void *user), void *user, Status *status) {
  service->host.wake = wake;
  service->host.wake_user = user;
  int error = pthread_create(&service->thread, NULL, run_loop, service);
  if (error == 0 && service->host.wal != NULL) {
    wal_writer_set_wake(&service->host.wal->writer, wake, user);
  }
  return error == 0 ||
         status_fail(status, STATUS_UNAVAILABLE, "", "cannot start a thread: %s", strerror(error));
}

void service_stop(Service *service) {
  atomic_store(&service->stopping, true);
  pthread_join(service->thread, NULL);
  if (service->host.wal != NULL) {
    wal_writer_set_wake(&service->host.wal->writer, NULL, NULL);
  }
}

void service_submit(Service *service, Call *call) {
  mailbox_post(&service->inbox, &call->note.link);
}
