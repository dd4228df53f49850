#include "server/sim/assets/track_job.h"

#include <stdlib.h>
#include <time.h>

#include "server/sim/assets/shape_pool.h"

TrackJob *track_job_create(void) {
  TrackJob *job = memory_zeroed(1, sizeof *job);
  job->track.faulty_branch = NO_BRANCH;
  return job;
}

static void free_input(TrackJob *job) {
  for (; job->branch_count > 0; job->branch_count--) {
    free(job->branches[job->branch_count - 1].points);
    free(job->branches[job->branch_count - 1].banks);
  }
}

static void free_job(TrackJob *job) {
  free_input(job);
  bytes_free(&job->track.words);
  free(job);
}

static void *run_thread(void *user) {
  TrackJob *job = user;
  track_bake(job->branches, job->branch_count, job->range, &job->let_go, &job->track, &job->status);
  if (atomic_exchange(&job->let_go, true)) {
    free_job(job);
  }
  return NULL;
}

static Progress await_thread(TrackJob *job, Status *status) {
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

Progress track_job_advance(Sim *sim, TrackJob *job, Status *status) {
  if (!job->baked) {
    return await_thread(job, status);
  }
  Progress progress = shape_pool_upload(sim, &job->allocation, job->track.words.data,
                                        job->word_count, &job->words_uploaded, status);
  if (progress == PROGRESS_DONE) {
    bytes_free(&job->track.words);
  }
  return progress;
}

void track_job_destroy(Sim *sim, TrackJob *job) {
  if (job == NULL) {
    return;
  }
  shape_pool_release(sim, &job->allocation);
  if (job->running) {
    pthread_detach(job->thread);
  }
  if (!job->running || atomic_exchange(&job->let_go, true)) {
    free_job(job);
  }
}
