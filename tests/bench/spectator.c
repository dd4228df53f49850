#include "tests/bench/spectator.h"

#include <jounce.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/auth/grant.h"

static const double poll_seconds = 0.01;
static const uint64_t patience_ns = 60 * NS_PER_SECOND;

struct Spectator {
  const char *world;
  uint64_t followed;
  JounceClient *client;
  pthread_t thread;
  bool has_thread;
  atomic_bool is_ending;
  pthread_mutex_t lock;
  Seen seen; // under the lock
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

static void count_snapshot(const Spectator *spectator, const JounceStatus *state, Seen *seen) {
  JounceBody body;
  seen->snapshots++;
  seen->bytes = state->bytes_received;
  seen->uses_udp = state->uses_udp != 0;
  seen->bodies = jounce_get_bodies(spectator->client, JOUNCE_LATEST, NULL, 0, sizeof body);
  seen->knows_followed = jounce_get_body(spectator->client, JOUNCE_LATEST, spectator->followed,
                                         &body, sizeof body) == JOUNCE_OK;
}

static void publish(Spectator *spectator, const Seen *seen) {
  pthread_mutex_lock(&spectator->lock);
  spectator->seen = *seen;
  pthread_mutex_unlock(&spectator->lock);
}

static void *run(void *user) {
  Spectator *spectator = user;
  Seen seen = {0};
  uint64_t last_tick = 0;
  uint64_t last_ns = clock_now_ns();
  while (!atomic_load(&spectator->is_ending) && poll_client(spectator->client, &seen.failure)) {
    JounceStatus state = {0};
    jounce_get_status(spectator->client, &state, sizeof state);
    if (state.snapshot_tick > last_tick) {
      last_tick = state.snapshot_tick;
      last_ns = clock_now_ns();
      count_snapshot(spectator, &state, &seen);
      publish(spectator, &seen);
    } else if (clock_now_ns() - last_ns > patience_ns) {
      status_fail(&seen.failure, STATUS_UNAVAILABLE, "", "the client gets no snapshots");
      break;
    }
  }
  publish(spectator, &seen);
  return NULL;
}

Spectator *spectator_create(const char *world, uint64_t followed) {
  Spectator *spectator = memory_zeroed(1, sizeof *spectator);
  spectator->world = world;
  spectator->followed = followed;
  pthread_mutex_init(&spectator->lock, NULL);
  return spectator;
}

void spectator_destroy(Spectator *spectator) {
  atomic_store(&spectator->is_ending, true);
  if (spectator->has_thread) {
    pthread_join(spectator->thread, NULL);
  }
  jounce_destroy(spectator->client);
  pthread_mutex_destroy(&spectator->lock);
  free(spectator);
}

// With no key the client has the logic role, and so must ask for what a player gets unasked.
void spectator_connect(Spectator *spectator, const char *address) {
  JounceOptions options = {.address = address,
                           .timeout = (double)patience_ns / NS_PER_SECOND,
                           .flags = JOUNCE_NO_RECONNECT | JOUNCE_NO_ASSETS};
  JounceView view = {.follow = spectator->followed,
                     .rate = DEFAULT_SNAPSHOT_RATE,
                     .bits_per_second = DEFAULT_BUDGET_BITS};
  spectator->client = jounce_connect(&options, sizeof options);
  jounce_set_view(spectator->client, &view, sizeof view);
  jounce_join(spectator->client, spectator->world);
  int error = pthread_create(&spectator->thread, NULL, run, spectator);
  spectator->has_thread = error == 0;
  if (error != 0) {
    Seen seen = {0};
    status_fail(&seen.failure, STATUS_UNAVAILABLE, "", "cannot start a thread: %s",
                strerror(error));
    publish(spectator, &seen);
  }
}

Seen spectator_read(Spectator *spectator) {
  pthread_mutex_lock(&spectator->lock);
  Seen seen = spectator->seen;
  pthread_mutex_unlock(&spectator->lock);
  return seen;
}
