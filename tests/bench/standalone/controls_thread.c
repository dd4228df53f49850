#include "tests/bench/standalone/controls_thread.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

// The two threads take turns, so one set of controls is enough.
struct ControlsThread {
  const BenchScene *scene;
  BenchSim *bench;
  pthread_t thread;
  sem_t requested;
  sem_t ready;
  double seconds; // the world's time in the tick that is asked for
  bool is_ending;
};

// A signal's handler may cut a wait short.
static void await(sem_t *semaphore) {
  while (sem_wait(semaphore) != 0) {
  }
}

static void *run(void *user) {
  ControlsThread *worker = user;
  for (await(&worker->requested); !worker->is_ending; await(&worker->requested)) {
    worker->scene->compute_controls(worker->bench, worker->seconds);
    sem_post(&worker->ready);
  }
  return NULL;
}

static void request_tick(ControlsThread *worker, uint64_t tick) {
  worker->seconds = (double)tick / worker->bench->sim->config.tick_rate;
  sem_post(&worker->requested);
}

static void release(ControlsThread *worker) {
  sem_destroy(&worker->requested);
  sem_destroy(&worker->ready);
  free(worker);
}

ControlsThread *controls_thread_create(const BenchScene *scene, BenchSim *bench, Status *status) {
  ControlsThread *worker = memory_zeroed(1, sizeof *worker);
  worker->scene = scene;
  worker->bench = bench;
  sem_init(&worker->requested, 0, 0);
  sem_init(&worker->ready, 0, 0);
  int error = pthread_create(&worker->thread, NULL, run, worker);
  if (error != 0) {
    status_fail(status, STATUS_UNAVAILABLE, "", "cannot start a thread: %s", strerror(error));
    release(worker);
    return NULL;
  }
  request_tick(worker, bench->world->tick);
  return worker;
}

void controls_thread_destroy(ControlsThread *worker) {
  if (worker == NULL) {
    return;
  }
  await(&worker->ready);
  worker->is_ending = true;
  sem_post(&worker->requested);
  pthread_join(worker->thread, NULL);
  release(worker);
}

void controls_thread_apply(ControlsThread *worker) {
  BenchSim *bench = worker->bench;
  await(&worker->ready);
  body_set_many_controls(bench->sim, bench->world, bench->ids, bench->controls, bench->count);
  request_tick(worker, bench->world->tick + 1);
}
