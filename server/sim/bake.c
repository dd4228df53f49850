#include "sim/bake.h"

#include <stdlib.h>
#include <time.h>

#include "sim/shape_pool.h"

Bake *bake_create(void) {
  Bake *job = memory_zeroed(1, sizeof *job);
  job->track.faulty_branch = NO_BRANCH;
  return job;
}

static void free_input(Bake *job) {
  for (; job->branch_count > 0; job->branch_count--) {
    free(job->branches[job->branch_count - 1].points);
    free(job->branches[job->branch_count - 1].banks);
  }
}

static void free_job(Bake *job) {
  free_input(job);
  bytes_free(&job->track.words);
  free(job);
}

static void *run_thread(void *user) {
  Bake *job = user;
  track_bake(job->branches, job->branch_count, job->range, &job->parted, &job->track,
             &job->status);
  if (atomic_exchange(&job->parted, true)) {
    free_job(job);
  }
  return NULL;
}

static Progress await_thread(Bake *job, Status *status) {
  if (!job->running) {
    int error = pthread_create(&job->thread, NULL, run_thread, job);
    job->running = error == 0 || status_fail(status, STATUS_UNAVAILABLE, "",
                                              "cannot start a thread: %s", strerror(error));
    return job->running ? PROGRESS_AGAIN : PROGRESS_FAILED;
  }
  if (pthread_tryjoin_np(job->thread, NULL) != 0) {
    // Sleeping leaves the core to the baking thread, if there is only one core.
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    return PROGRESS_AGAIN;
  }
  job->running = false;
  job->baked = true;
  job->word_count = (uint32_t)(job->track.words.size / sizeof(uint32_t));
  free_input(job);
  *status = job->status;
  return status->code == STATUS_OK ? PROGRESS_AGAIN : PROGRESS_FAILED;
}

Progress bake_advance(Sim *sim, Bake *job, Status *status) {
  if (!job->baked) {
    return await_thread(job, status);
  }
  Progress progress = shape_pool_upload(sim, &job->lease, job->track.words.data, job->word_count,
                                        &job->words_uploaded, status);
  if (progress == PROGRESS_DONE) {
    bytes_free(&job->track.words);
  }
  return progress;
}

void bake_destroy(Sim *sim, Bake *job) {
  if (job == NULL) {
    return;
  }
  shape_pool_release(sim, &job->lease);
  if (job->running) {
    pthread_detach(job->thread);
  }
  if (!job->running || atomic_exchange(&job->parted, true)) {
    free_job(job);
  }
}
