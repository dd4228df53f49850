#include "server/loop/sim_loop.h"

#include <stdlib.h>

#include "platform/clock.h"
#include "platform/log.h"
#include "server/changes/change_log.h"
#include "server/changes/driving.h"
#include "server/changes/outbox.h"
#include "server/changes/presence.h"
#include "server/changes/recorder.h"
#include "server/changes/sim_events.h"
#include "server/checkpoint/checkpointer.h"
#include "server/dispatch/dispatch.h"
#include "server/dispatch/due_batches.h"
#include "server/requests/handlers.h"
#include "server/sim/lifecycle.h"
#include "server/sim/tick/tick.h"
#include "server/sim/world.h"
#include "server/state/player_view.h"

// Requests get at least this long after every tick, however late the tick is.
static const uint64_t min_serving_ns = 2 * NS_PER_MS;

static void run_timed_as_logging(ServerState *server, void (*work)(ServerState *server)) {
  uint64_t start_ns = clock_now_ns();
  work(server);
  if (server->wal != NULL) {
    server->wal->tick_ns += clock_now_ns() - start_ns;
  }
}

// `due_ns` is 0 for a step of paused worlds.
static void tick_marked_worlds(SimLoop *sim_loop, uint64_t due_ns) {
  ServerState *server = &sim_loop->server;
  Frame *frame = NULL;
  Status ignored;
  server->steps_due = false;
  presence_expire_seats(server);
  if (sim_loop->control_hook.set_controls != NULL) {
    sim_loop->control_hook.set_controls(sim_loop->control_hook.user);
  }
  server_apply_inputs(server);
  run_timed_as_logging(server, change_log_begin_tick);
  if (sim_tick(server->sim, &frame, &ignored) && frame != NULL) {
    unsynced_ids_hide(&server->change_log.unsynced, frame);
    frame->is_real_time = due_ns != 0;
    frame->due_ns = due_ns != 0 ? due_ns : clock_now_ns();
    player_views_update(server, frame);
    ThreadMessage *message = &sim_loop->frame_messages[frame->ring_slot];
    *message = (ThreadMessage){.kind = THREAD_MESSAGE_FRAME, .frame = frame};
    server_post_message(server, message);
  }
  change_log_end_tick(server);
  presence_expire_controls(server);
  due_batches_run(server);
  run_timed_as_logging(server, server_flush_messages);
  recorder_update(server);
}

// Returns when the next tick is due.
static uint64_t tick_in_real_time(SimLoop *sim_loop, uint64_t due_ns) {
  Sim *sim = sim_loop->server.sim;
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
  tick_marked_worlds(sim_loop, due_ns);

  uint64_t period_ns = NS_PER_SECOND / sim->config.tick_rate;
  uint64_t end_ns = clock_now_ns();
  uint64_t next_ns = due_ns + period_ns;
  server_stats_record_tick(&sim_loop->server.stats, sim, start_ns, end_ns, end_ns > next_ns,
                           skipped);
  return fair_share_rebalance(&sim_loop->server.fair_share, sim, start_ns, end_ns, next_ns);
}

// Moves calls from the inbox to their sessions. Blocks until `deadline_ns` only if no session is
// busy.
static void take_calls(SimLoop *sim_loop, uint64_t deadline_ns) {
  Queue calls = mailbox_take(&sim_loop->inbox, sim_loop->busy_sessions.first ? 0 : deadline_ns);
  for (Call *call = NULL; (call = queue_pop(&calls)) != NULL;) {
    Session *session = call->session;
    if (session->current_call == NULL) {
      session->current_call = call;
      queue_push(&sim_loop->busy_sessions, &session->link);
    } else {
      queue_push(&session->queued_calls, &call->thread_message.link);
    }
  }
}

static void serve_session(SimLoop *sim_loop, Session *session) {
  Call *call = session->current_call;
  bool finished = true;
  if (call->request == NULL) {
    server_end_session(&sim_loop->server, session);
  } else {
    const World *payer = fair_share_find_payer(sim_loop->server.sim, call);
    if (payer != NULL && payer->cost.holds_requests) {
      queue_push(&sim_loop->parked_sessions, &session->link);
      return;
    }
    uint64_t start_ns = clock_now_ns();
    finished = server_serve_call(&sim_loop->server, call) != PROGRESS_AGAIN;
    fair_share_charge(&sim_loop->server.fair_share, sim_loop->server.sim, call, start_ns);
  }
  if (finished) {
    session->current_call = queue_pop(&session->queued_calls);
  }
  if (session->current_call != NULL) {
    bool parks = session->current_call->is_parked;
    queue_push(parks ? &sim_loop->parked_sessions : &sim_loop->busy_sessions, &session->link);
  }
  // This comes last, since the I/O thread frees a session as soon as it gets the call that ends it.
  if (finished) {
    server_post_message(&sim_loop->server, &call->thread_message);
  }
}

// Gives each busy session at most one turn, then ticks the paused worlds that those turns stepped.
static void serve_round(SimLoop *sim_loop, uint64_t deadline_ns) {
  const QueueLink *last = sim_loop->busy_sessions.last;
  for (bool more = sim_loop->busy_sessions.first != NULL; more;) {
    Session *session = queue_pop(&sim_loop->busy_sessions);
    more = &session->link != last;
    serve_session(sim_loop, session);
    more = more && clock_now_ns() < deadline_ns;
  }
  server_poll_jobs(&sim_loop->server);
  server_flush_messages(&sim_loop->server);
  if (sim_loop->server.steps_due) {
    uint64_t start_ns = clock_now_ns();
    tick_marked_worlds(sim_loop, 0);
    fair_share_record_step(&sim_loop->server.fair_share, sim_loop->server.sim, start_ns);
  }
}

// Runs right after a tick, when the next tick is furthest off. Also gives the parked sessions
// another turn.
static void poll_storage(SimLoop *sim_loop) {
  if (sim_loop->server.wal != NULL) {
    wal_update(sim_loop->server.wal);
  }
  if (sim_loop->server.checkpointer != NULL) {
    checkpointer_update(sim_loop->server.checkpointer);
  }
  for (QueueLink *session = NULL; (session = queue_pop(&sim_loop->parked_sessions)) != NULL;) {
    queue_push(&sim_loop->busy_sessions, session);
  }
}

static void *run_loop(void *user) {
  SimLoop *sim_loop = user;
  const Status *failure = &sim_loop->server.sim->failure;
  uint64_t due_ns = clock_now_ns();
  while (!atomic_load(&sim_loop->stopping)) {
    due_ns = tick_in_real_time(sim_loop, due_ns);
    poll_storage(sim_loop);
    uint64_t serve_until_ns = clock_now_ns() + min_serving_ns;
    serve_until_ns = serve_until_ns > due_ns ? serve_until_ns : due_ns;
    uint64_t now_ns = 0;
    do {
      take_calls(sim_loop, due_ns);
      serve_round(sim_loop, serve_until_ns);
      now_ns = clock_now_ns();
    } while (now_ns < due_ns || (now_ns < serve_until_ns && sim_loop->busy_sessions.first != NULL));

    if (failure->code != STATUS_OK && sim_loop->failure_message.kind != THREAD_MESSAGE_FAILURE) {
      log_error("%s", failure->message);
      sim_loop->failure_message.kind = THREAD_MESSAGE_FAILURE;
      server_post_message(&sim_loop->server, &sim_loop->failure_message);
    }
  }
  return NULL;
}

static void wake_inbox(void *inbox) { mailbox_wake(inbox); }

bool sim_loop_init(SimLoop *sim_loop, Sim *sim, uint32_t max_connections, Status *status) {
  *sim_loop = (SimLoop){.server = {.sim = sim, .max_connections = max_connections}};
  seats_init(&sim_loop->server.seats, sim->config.max_worlds);
  sim_loop->server.rosters = memory_zeroed(sim->config.max_worlds, sizeof(Roster));
  sim_loop->server.level_lists = memory_zeroed(sim->config.max_worlds, sizeof(LevelList));
  event_bus_init(&sim_loop->server.event_bus, sim->config.max_worlds);
  batch_scheduler_init(&sim_loop->server.batch_scheduler, sim->config.max_worlds);
  change_log_init(&sim_loop->server.change_log, sim->config.max_worlds);
  recorder_init(&sim_loop->server.recorder, sim->config.max_worlds);
  server_stats_init(&sim_loop->server.stats);
  mailbox_init(&sim_loop->server.outbox);
  mailbox_init(&sim_loop->inbox);
  sim->listener = sim_events_make_listener(&sim_loop->server);
  return shape_cooker_init(&sim_loop->server.cooker, sim->gpu, wake_inbox, &sim_loop->inbox,
                           status);
}

void sim_loop_deinit(SimLoop *sim_loop) {
  shape_cooker_stop(&sim_loop->server.cooker);
  server_poll_jobs(&sim_loop->server);
  change_log_flush(&sim_loop->server);
  recorder_deinit(&sim_loop->server);
  change_log_deinit(&sim_loop->server.change_log, sim_loop->server.sim->config.max_worlds);
  field_functions_free(&sim_loop->server.functions);
  seats_deinit(&sim_loop->server.seats);
  for (uint32_t world_index = 0; world_index < sim_loop->server.sim->config.max_worlds;
       world_index++) {
    roster_deinit(&sim_loop->server.rosters[world_index]);
    bytes_free(&sim_loop->server.level_lists[world_index].levels);
  }
  free(sim_loop->server.rosters);
  free(sim_loop->server.level_lists);
  bytes_free(&sim_loop->server.owned_bodies_scratch);
  batch_scheduler_deinit(&sim_loop->server.batch_scheduler, sim_loop->server.sim);
  sim_clear(sim_loop->server.sim);
  shape_cooker_deinit(&sim_loop->server.cooker);
  sim_loop->server.sim->listener = (SimListener){0};
  mailbox_deinit(&sim_loop->inbox);
  mailbox_deinit(&sim_loop->server.outbox);
  event_bus_deinit(&sim_loop->server.event_bus);
  server_stats_deinit(&sim_loop->server.stats);
}

bool sim_loop_start(SimLoop *sim_loop, void (*wake)(void *user), void *user, Status *status) {
  sim_loop->server.wake = wake;
  sim_loop->server.wake_user = user;
  int error = pthread_create(&sim_loop->thread, NULL, run_loop, sim_loop);
  if (error == 0 && sim_loop->server.wal != NULL) {
    wal_writer_set_wake(&sim_loop->server.wal->writer, wake, user);
  }
  return error == 0 ||
         status_fail(status, STATUS_UNAVAILABLE, "", "cannot start a thread: %s", strerror(error));
}

void sim_loop_stop(SimLoop *sim_loop) {
  atomic_store(&sim_loop->stopping, true);
  pthread_join(sim_loop->thread, NULL);
  if (sim_loop->server.wal != NULL) {
    wal_writer_set_wake(&sim_loop->server.wal->writer, NULL, NULL);
  }
}

void sim_loop_submit(SimLoop *sim_loop, Call *call) {
  mailbox_post(&sim_loop->inbox, &call->thread_message.link);
}
