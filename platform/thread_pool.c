#include "platform/thread_pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

// Waking a thread costs about as much as this many items.
enum { ITEMS_PER_THREAD = 4 };

struct ThreadPool {
  pthread_t threads[THREAD_POOL_MAX_THREADS];
  uint32_t thread_count;
  atomic_uint last_thread_index;
  atomic_uint next_item;

  pthread_mutex_t lock; // guards the rest
  pthread_cond_t work_available;
  pthread_cond_t finished;
  ThreadPoolTask *task;
  void *user;
  uint32_t count;
  uint32_t open_slots; // threads that may still join this run
  uint32_t working;
  bool stopping;
};

static void run_items(ThreadPool *pool, uint32_t thread_index) {
  for (uint32_t item = 0; (item = atomic_fetch_add(&pool->next_item, 1)) < pool->count;) {
    pool->task(pool->user, item, thread_index);
  }
}

static void *worker_main(void *user) {
  ThreadPool *pool = user;
  uint32_t thread_index = atomic_fetch_add(&pool->last_thread_index, 1) + 1;
  pthread_mutex_lock(&pool->lock);
  while (!pool->stopping) {
    if (pool->open_slots == 0) {
      pthread_cond_wait(&pool->work_available, &pool->lock);
      continue;
    }
    pool->open_slots--;
    pool->working++;
    pthread_mutex_unlock(&pool->lock);
    run_items(pool, thread_index);
    pthread_mutex_lock(&pool->lock);
    if (--pool->working == 0) {
      pthread_cond_signal(&pool->finished);
    }
  }
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

ThreadPool *thread_pool_create(uint32_t thread_count, Status *status) {
  ThreadPool *pool = memory_zeroed(1, sizeof *pool);
  pthread_mutex_init(&pool->lock, NULL);
  pthread_cond_init(&pool->work_available, NULL);
  pthread_cond_init(&pool->finished, NULL);
  for (; pool->thread_count + 1 < thread_count; pool->thread_count++) {
    int error = pthread_create(&pool->threads[pool->thread_count], NULL, worker_main, pool);
    if (error != 0) {
      status_fail(status, STATUS_UNAVAILABLE, "", "cannot start a thread: %s", strerror(error));
      thread_pool_destroy(pool);
      return NULL;
    }
  }
  return pool;
}

void thread_pool_destroy(ThreadPool *pool) {
  pthread_mutex_lock(&pool->lock);
  pool->stopping = true;
  pthread_cond_broadcast(&pool->work_available);
  pthread_mutex_unlock(&pool->lock);
  for (uint32_t i = 0; i < pool->thread_count; i++) {
    pthread_join(pool->threads[i], NULL);
  }
  pthread_cond_destroy(&pool->work_available);
  pthread_cond_destroy(&pool->finished);
  pthread_mutex_destroy(&pool->lock);
  free(pool);
}

void thread_pool_run(ThreadPool *pool, ThreadPoolTask *task, void *user, uint32_t count) {
  pthread_mutex_lock(&pool->lock);
  pool->task = task;
  pool->user = user;
  pool->count = count;
  atomic_store(&pool->next_item, 0);
  pool->open_slots = count / ITEMS_PER_THREAD;
  pool->open_slots = pool->open_slots < pool->thread_count ? pool->open_slots : pool->thread_count;
  for (uint32_t i = 0; i < pool->open_slots; i++) {
    pthread_cond_signal(&pool->work_available);
  }
  pthread_mutex_unlock(&pool->lock);

  run_items(pool, 0);

  // A thread that has not woken by now is not waited for.
  pthread_mutex_lock(&pool->lock);
  pool->open_slots = 0;
  while (pool->working > 0) {
    pthread_cond_wait(&pool->finished, &pool->lock);
  }
  pthread_mutex_unlock(&pool->lock);
}
