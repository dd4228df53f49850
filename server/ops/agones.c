#include "server/ops/agones.h"

#include <jansson.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "platform/log.h"
#include "server/ops/http_client.h"

enum { ROUND_MS = 250 };
static const uint64_t health_interval_ns = 2 * NS_PER_SECOND;
// An allocation increments the counter by itself. A recount undoes that if no world was created.
static const uint64_t recount_interval_ns = 30 * NS_PER_SECOND;
static const uint64_t warning_interval_ns = 30 * NS_PER_SECOND;

typedef enum AgonesPhase { PHASE_STARTING, PHASE_READY, PHASE_ALLOCATED } AgonesPhase;

typedef struct AgonesState {
  AgonesPhase phase;
  uint32_t worlds;
  uint32_t capacity;
} AgonesState;

struct Agones {
  uv_timer_t timer;
  uv_work_t work;
  const PeerSet *peer_set;
  char address[sizeof "127.0.0.1:4294967295"];
  uint32_t min_worlds; // the fewest seen so far, which are the world file's and not matches
  bool is_working;     // while set, the members below belong to the pool's thread

  bool is_healthy;
  AgonesState current;
  AgonesState reported;
  bool was_allocated_idle; // at the last recount
  uint64_t health_due_ns;
  uint64_t recount_due_ns;
  uint64_t warning_due_ns;
};

// The sidecar may start later than the server, so whatever fails is tried again in a later round.
static bool call_sidecar(Agones *agones, const char *method, const char *path, const char *json) {
  Status status;
  bool ok = http_client_request(method, agones->address, path, json, &status);
  if (!ok && clock_now_ns() >= agones->warning_due_ns) {
    agones->warning_due_ns = clock_now_ns() + warning_interval_ns;
    log_warning("the Agones sidecar did not take %s", status.message);
  }
  return ok;
}

// The sidecar changes one member of a counter at a time.
static bool set_counter(Agones *agones, const char *member, uint32_t value) {
  char json[64];
  snprintf(json, sizeof json, "{\"%s\":\"%u\"}", member, value);
  return call_sidecar(agones, "PATCH", "/v1beta1/counters/worlds", json);
}

static bool is_allocated(const Agones *agones) {
  Bytes answer = {0};
  Status ignored;
  http_client_get(agones->address, "/gameserver", &answer, &ignored);
  json_t *game_server = json_loadb((char *)answer.data, answer.size, 0, NULL);
  const char *state =
      json_string_value(json_object_get(json_object_get(game_server, "status"), "state"));
  bool matches = state != NULL && strcmp(state, "Allocated") == 0;
  json_decref(game_server);
  bytes_free(&answer);
  return matches;
}

// An allocation that nobody has used from one recount to the next is given back.
static void notice_allocation(Agones *agones) {
  bool is_idle = agones->current.phase == PHASE_READY && agones->reported.phase == PHASE_READY &&
                 is_allocated(agones);
  if (is_idle && agones->was_allocated_idle) {
    agones->reported.phase = PHASE_ALLOCATED;
  }
  agones->was_allocated_idle = is_idle && !agones->was_allocated_idle;
}

static void report_counter(Agones *agones, uint64_t now_ns) {
  const AgonesState *current = &agones->current;
  AgonesState *reported = &agones->reported;
  bool is_due = now_ns >= agones->recount_due_ns;
  if ((is_due || current->capacity != reported->capacity || current->worlds != reported->worlds) &&
      set_counter(agones, "capacity", current->capacity) &&
      set_counter(agones, "count", current->worlds)) {
    reported->capacity = current->capacity;
    reported->worlds = current->worlds;
    agones->recount_due_ns = now_ns + recount_interval_ns;
    notice_allocation(agones);
  }
}

static void do_round(uv_work_t *work) {
  Agones *agones = work->data;
  uint64_t now_ns = clock_now_ns();
  if (!agones->is_healthy) {
    return;
  }
  if (now_ns >= agones->health_due_ns) {
    if (!call_sidecar(agones, "POST", "/health", "{}")) {
      return;
    }
    agones->health_due_ns = now_ns + health_interval_ns;
  }
  report_counter(agones, now_ns);
  AgonesPhase phase =
      agones->reported.phase == PHASE_STARTING ? PHASE_READY : agones->current.phase;
  if (phase != agones->reported.phase &&
      call_sidecar(agones, "POST", phase == PHASE_READY ? "/ready" : "/allocate", "{}")) {
    agones->reported.phase = phase;
  }
}

static void after_round(uv_work_t *work, int error) {
  (void)error;
  ((Agones *)work->data)->is_working = false;
}

// Agones scales down and updates only Ready servers. So a server that holds a match reports itself
// as Allocated, and as Ready again once the last match has ended.
static void on_round_due(uv_timer_t *timer) {
  Agones *agones = timer->data;
  ServerState *server = &agones->peer_set->sim_loop->server;
  StatsSample sample = server_stats_read(&server->stats);
  if (agones->is_working || sample.ticks == 0) {
    return;
  }
  agones->min_worlds = (uint32_t)fmin(agones->min_worlds, sample.worlds);
  bool is_draining = peer_set_is_refusing(agones->peer_set);
  bool is_busy = is_draining || sample.worlds > agones->min_worlds ||
                 peer_set_count_clients(agones->peer_set, ACCESS_PLAYER) > 0;
  agones->is_healthy = server_stats_is_healthy(&sample);
  agones->current = (AgonesState){is_busy ? PHASE_ALLOCATED : PHASE_READY, sample.worlds,
                                  is_draining ? sample.worlds : server->sim->config.max_worlds};
  agones->is_working = true;
  uv_queue_work(timer->loop, &agones->work, do_round, after_round);
}

Agones *agones_start(uv_loop_t *loop, const PeerSet *peer_set, uint32_t port) {
  Agones *agones = memory_zeroed(1, sizeof *agones);
  agones->peer_set = peer_set;
  agones->min_worlds = UINT32_MAX;
  snprintf(agones->address, sizeof agones->address, "127.0.0.1:%u", port);
  uv_timer_init(loop, &agones->timer);
  agones->timer.data = agones->work.data = agones;
  uv_timer_start(&agones->timer, on_round_due, 0, ROUND_MS);
  return agones;
}

void agones_stop(Agones *agones) {
  if (agones != NULL) {
    uv_close((uv_handle_t *)&agones->timer, NULL);
  }
}

void agones_shut_down(Agones *agones) {
  if (agones != NULL) {
    agones->warning_due_ns = 0;
    call_sidecar(agones, "POST", "/shutdown", "{}");
    free(agones);
  }
}
