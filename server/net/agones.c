#include "net/agones.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "net/fetch.h"

enum { ROUND_MS = 250 };
static const uint64_t health_interval_ns = 2 * NS_PER_SECOND;
// An allocation raises the count by itself. This takes that back if no world came of it.
static const uint64_t recount_interval_ns = 30 * NS_PER_SECOND;
static const uint64_t complaint_interval_ns = 30 * NS_PER_SECOND;

typedef enum Phase { PHASE_STARTING, PHASE_READY, PHASE_ALLOCATED } Phase;

typedef struct Claim {
  Phase phase;
  uint32_t worlds;
  uint32_t capacity;
} Claim;

struct Agones {
  uv_timer_t timer;
  uv_work_t work;
  const Hub *hub;
  char address[sizeof "127.0.0.1:4294967295"];
  uint32_t fewest_worlds; // so far, which are the world file's and no match
  bool is_working;        // the rest then belongs to the pool's thread

  bool is_healthy;
  Claim now;
  Claim told;
  bool was_allocated_idle; // at the last recount
  uint64_t health_due_ns;
  uint64_t recount_due_ns;
  uint64_t complaint_due_ns;
};

// The sidecar may start later than the server, so whatever fails is tried again in a later round.
static bool tell(Agones *agones, const char *method, const char *path, const char *json) {
  Status status;
  bool ok = fetch(method, agones->address, path, json, &status);
  if (!ok && clock_now_ns() >= agones->complaint_due_ns) {
    agones->complaint_due_ns = clock_now_ns() + complaint_interval_ns;
    log_warning("the Agones sidecar did not take %s", status.message);
  }
  return ok;
}

// The sidecar changes one member of a counter at a time.
static bool set_counter(Agones *agones, const char *member, uint32_t value) {
  char json[64];
  snprintf(json, sizeof json, "{\"%s\":\"%u\"}", member, value);
  return tell(agones, "PATCH", "/v1beta1/counters/worlds", json);
}

static bool is_allocated(const Agones *agones) {
  Bytes answer = {0};
  Status unsaid;
  fetch_page(agones->address, "/gameserver", &answer, &unsaid);
  json_t *server = json_loadb((char *)answer.data, answer.size, 0, NULL);
  const char *state =
      json_string_value(json_object_get(json_object_get(server, "status"), "state"));
  bool is_it = state != NULL && strcmp(state, "Allocated") == 0;
  json_decref(server);
  bytes_free(&answer);
  return is_it;
}

// An allocation that nobody has used from one recount to the next is given back.
static void notice_allocation(Agones *agones) {
  bool is_idle =
      agones->now.phase == PHASE_READY && agones->told.phase == PHASE_READY && is_allocated(agones);
  if (is_idle && agones->was_allocated_idle) {
    agones->told.phase = PHASE_ALLOCATED;
  }
  agones->was_allocated_idle = is_idle && !agones->was_allocated_idle;
}

static void tell_counter(Agones *agones, uint64_t now_ns) {
  const Claim *now = &agones->now;
  Claim *told = &agones->told;
  bool is_due = now_ns >= agones->recount_due_ns;
  if ((is_due || now->capacity != told->capacity || now->worlds != told->worlds) &&
      set_counter(agones, "capacity", now->capacity) && set_counter(agones, "count", now->worlds)) {
    told->capacity = now->capacity;
    told->worlds = now->worlds;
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
    if (!tell(agones, "POST", "/health", "{}")) {
      return;
    }
    agones->health_due_ns = now_ns + health_interval_ns;
  }
  tell_counter(agones, now_ns);
  Phase phase = agones->told.phase == PHASE_STARTING ? PHASE_READY : agones->now.phase;
  if (phase != agones->told.phase &&
      tell(agones, "POST", phase == PHASE_READY ? "/ready" : "/allocate", "{}")) {
    agones->told.phase = phase;
  }
}

static void after_round(uv_work_t *work, int error) {
  (void)error;
  ((Agones *)work->data)->is_working = false;
}

// Agones scales down and updates only the servers that are ready, so one that holds a match says
// that it is allocated, and goes back once the last has ended.
static void on_round_due(uv_timer_t *timer) {
  Agones *agones = timer->data;
  Host *host = &agones->hub->service->host;
  Reading reading = vitals_read(&host->vitals);
  if (agones->is_working || reading.ticks == 0) {
    return;
  }
  agones->fewest_worlds = (uint32_t)fmin(agones->fewest_worlds, reading.worlds);
  bool is_draining = hub_turns_away(agones->hub);
  bool is_busy = is_draining || reading.worlds > agones->fewest_worlds ||
                 hub_count_clients(agones->hub, ACCESS_PLAYER) > 0;
  agones->is_healthy = vitals_are_healthy(&reading);
  agones->now = (Claim){is_busy ? PHASE_ALLOCATED : PHASE_READY, reading.worlds,
                        is_draining ? reading.worlds : host->sim->config.max_worlds};
  agones->is_working = true;
  uv_queue_work(timer->loop, &agones->work, do_round, after_round);
}

Agones *agones_start(uv_loop_t *loop, const Hub *hub, uint32_t port) {
  Agones *agones = memory_zeroed(1, sizeof *agones);
  agones->hub = hub;
  agones->fewest_worlds = UINT32_MAX;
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
    agones->complaint_due_ns = 0;
    tell(agones, "POST", "/shutdown", "{}");
    free(agones);
  }
}
