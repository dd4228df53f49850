#include "base/crew.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

// Waking a thread costs about as much as this many items.
enum { ITEMS_PER_HAND = 4 };

struct Crew {
  pthread_t threads[CREW_MAX_HANDS];
  uint32_t thread_count;
  atomic_uint last_hand;
  atomic_uint next_item;

  pthread_mutex_t lock; // guards the rest
  pthread_cond_t called;
  pthread_cond_t finished;
  CrewTask *task;
  void *user;
  uint32_t count;
  uint32_t wanted; // threads that may still join this run
  uint32_t working;
  bool ending;
};

static void work(Crew *crew, uint32_t hand) {
  for (uint32_t item = 0; (item = atomic_fetch_add(&crew->next_item, 1)) < crew->count;) {
    crew->task(crew->user, item, hand);
  }
}

static void *run(void *user) {
  Crew *crew = user;
  uint32_t hand = atomic_fetch_add(&crew->last_hand, 1) + 1;
  pthread_mutex_lock(&crew->lock);
  while (!crew->ending) {
    if (crew->wanted == 0) {
      pthread_cond_wait(&crew->called, &crew->lock);
      continue;
    }
    crew->wanted--;
    crew->working++;
    pthread_mutex_unlock(&crew->lock);
    work(crew, hand);
    pthread_mutex_lock(&crew->lock);
    if (--crew->working == 0) {
      pthread_cond_signal(&crew->finished);
    }
  }
  pthread_mutex_unlock(&crew->lock);
  return NULL;
}

Crew *crew_create(uint32_t hands, Status *status) {
  Crew *crew = memory_zeroed(1, sizeof *crew);
  pthread_mutex_init(&crew->lock, NULL);
  pthread_cond_init(&crew->called, NULL);
  pthread_cond_init(&crew->finished, NULL);
  for (; crew->thread_count + 1 < hands; crew->thread_count++) {
    int error = pthread_create(&crew->threads[crew->thread_count], NULL, run, crew);
    if (error != 0) {
      status_fail(status, STATUS_UNAVAILABLE, "", "cannot start a thread: %s", strerror(error));
      crew_destroy(crew);
      return NULL;
    }
  }
  return crew;
}

void crew_destroy(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  crew->ending = true;
  pthread_cond_broadcast(&crew->called);
  pthread_mutex_unlock(&crew->lock);
  for (uint32_t i = 0; i < crew->thread_count; i++) {
    pthread_join(crew->threads[i], NULL);
  }
  pthread_cond_destroy(&crew->called);
  pthread_cond_destroy(&crew->finished);
  pthread_mutex_destroy(&crew->lock);
  free(crew);
}

void crew_run(Crew *crew, CrewTask *task, void *user, uint32_t count) {
  pthread_mutex_lock(&crew->lock);
  crew->task = task;
  crew->user = user;
  crew->count = count;
  atomic_store(&crew->next_item, 0);
  crew->wanted = count / ITEMS_PER_HAND;
  crew->wanted = crew->wanted < crew->thread_count ? crew->wanted : crew->thread_count;
  for (uint32_t i = 0; i < crew->wanted; i++) {
    pthread_cond_signal(&crew->called);
  }
  pthread_mutex_unlock(&crew->lock);

  work(crew, 0);

  // A thread that has not woken by now is not waited for.
  pthread_mutex_lock(&crew->lock);
  crew->wanted = 0;
  while (crew->working > 0) {
    pthread_cond_wait(&crew->finished, &crew->lock);
  }
  pthread_mutex_unlock(&crew->lock);
}
