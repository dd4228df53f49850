#include "tests/bench/standalone/loopback_client.h"

#include <jounce.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "platform/clock.h"
#include "server/auth/grant.h"

static const double poll_seconds = 0.01;
static const uint64_t timeout_ns = 60 * NS_PER_SECOND;

struct LoopbackClient {
  const char *world;
  uint64_t followed;
  JounceClient *client;
  pthread_t thread;
  bool has_thread;
  atomic_bool is_ending;
  pthread_mutex_t lock;
  LoopbackStats stats; // under the lock
};

static bool poll_client(JounceClient *client, Status *status) {
  const char *fault =
      jounce_poll(client, poll_seconds) != JOUNCE_OK ? jounce_last_error(client) : NULL;
  JounceEvent event;
  while (fault == NULL && jounce_next_event(client, &event, sizeof event)) {
    fault = event.code != JOUNCE_OK ? event.message : NULL;
  }
  return fault == NULL ||
         status_fail(status, STATUS_UNAVAILABLE, "", "the client has failed: %s", fault);
}

static void count_snapshot(const LoopbackClient *loopback, const JounceStatus *state,
                           LoopbackStats *stats) {
  JounceBody body;
  stats->snapshots++;
  stats->bytes = state->bytes_received;
  stats->uses_udp = state->uses_udp != 0;
  stats->bodies = jounce_get_bodies(loopback->client, JOUNCE_LATEST, NULL, 0, sizeof body);
  stats->knows_followed = jounce_get_body(loopback->client, JOUNCE_LATEST, loopback->followed,
                                          &body, sizeof body) == JOUNCE_OK;
}

static void publish(LoopbackClient *loopback, const LoopbackStats *stats) {
  pthread_mutex_lock(&loopback->lock);
  loopback->stats = *stats;
  pthread_mutex_unlock(&loopback->lock);
}

static void *run(void *user) {
  LoopbackClient *loopback = user;
  LoopbackStats stats = {0};
  uint64_t last_tick = 0;
  uint64_t last_ns = clock_now_ns();
  while (!atomic_load(&loopback->is_ending) && poll_client(loopback->client, &stats.failure)) {
    JounceStatus state = {0};
    jounce_get_status(loopback->client, &state, sizeof state);
    if (state.snapshot_tick > last_tick) {
      last_tick = state.snapshot_tick;
      last_ns = clock_now_ns();
      count_snapshot(loopback, &state, &stats);
      publish(loopback, &stats);
    } else if (clock_now_ns() - last_ns > timeout_ns) {
      status_fail(&stats.failure, STATUS_UNAVAILABLE, "", "the client gets no snapshots");
      break;
    }
  }
  publish(loopback, &stats);
  return NULL;
}

LoopbackClient *loopback_client_create(const char *world, uint64_t followed) {
  LoopbackClient *loopback = memory_zeroed(1, sizeof *loopback);
  loopback->world = world;
  loopback->followed = followed;
  pthread_mutex_init(&loopback->lock, NULL);
  return loopback;
}

void loopback_client_destroy(LoopbackClient *loopback) {
  atomic_store(&loopback->is_ending, true);
  if (loopback->has_thread) {
    pthread_join(loopback->thread, NULL);
  }
  jounce_destroy(loopback->client);
  pthread_mutex_destroy(&loopback->lock);
  free(loopback);
}

// On a server with no key the client has the logic role, and so must ask for a player's default
// rate and budget.
void loopback_client_connect(LoopbackClient *loopback, const char *address) {
  JounceOptions options = {.address = address,
                           .timeout = (double)timeout_ns / NS_PER_SECOND,
                           .flags = JOUNCE_NO_RECONNECT | JOUNCE_NO_ASSETS};
  JounceView view = {.follow = loopback->followed,
                     .rate = DEFAULT_SNAPSHOT_RATE,
                     .bits_per_second = DEFAULT_BUDGET_BITS};
  loopback->client = jounce_connect(&options, sizeof options);
  jounce_set_view(loopback->client, &view, sizeof view);
  jounce_join(loopback->client, loopback->world);
  int error = pthread_create(&loopback->thread, NULL, run, loopback);
  loopback->has_thread = error == 0;
  if (error != 0) {
    LoopbackStats stats = {0};
    status_fail(&stats.failure, STATUS_UNAVAILABLE, "", "cannot start a thread: %s",
                strerror(error));
    publish(loopback, &stats);
  }
}

LoopbackStats loopback_client_read(LoopbackClient *loopback) {
  pthread_mutex_lock(&loopback->lock);
  LoopbackStats stats = loopback->stats;
  pthread_mutex_unlock(&loopback->lock);
  return stats;
}
