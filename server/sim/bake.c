#include "sim/bake.h"

#include <stdlib.h>
#include <time.h>

#include "sim/shape_pool.h"

Bake *bake_create(void) {
  Bake *bake = memory_zeroed(1, sizeof *bake);
  bake->track.faulty_branch = NO_BRANCH;
  return bake;
}

static void free_input(Bake *bake) {
  for (; bake->branch_count > 0; bake->branch_count--) {
    free(bake->branches[bake->branch_count - 1].points);
    free(bake->branches[bake->branch_count - 1].banks);
  }
}

static void free_bake(Bake *bake) {
  free_input(bake);
  bytes_free(&bake->track.words);
  free(bake);
}

static void *run(void *user) {
  Bake *bake = user;
  track_bake(bake->branches, bake->branch_count, bake->range, &bake->parted, &bake->track,
             &bake->status);
  if (atomic_exchange(&bake->parted, true)) {
    free_bake(bake);
  }
  return NULL;
}

static Progress await_thread(Bake *bake, Status *status) {
  if (!bake->running) {
    int error = pthread_create(&bake->thread, NULL, run, bake);
    bake->running = error == 0 || status_fail(status, STATUS_UNAVAILABLE, "",
                                              "cannot start a thread: %s", strerror(error));
    return bake->running ? PROGRESS_AGAIN : PROGRESS_FAILED;
  }
  if (pthread_tryjoin_np(bake->thread, NULL) != 0) {
    // Leaves the core to the bake, if there is only one.
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    return PROGRESS_AGAIN;
  }
  bake->running = false;
  bake->baked = true;
  bake->word_count = (uint32_t)(bake->track.words.size / sizeof(uint32_t));
  free_input(bake);
  *status = bake->status;
  return status->code == STATUS_OK ? PROGRESS_AGAIN : PROGRESS_FAILED;
}

Progress bake_advance(Sim *sim, Bake *bake, Status *status) {
  if (!bake->baked) {
    return await_thread(bake, status);
  }
  Progress progress = shape_pool_upload(sim, &bake->lease, bake->track.words.data, bake->word_count,
                                        &bake->words_uploaded, status);
  if (progress == PROGRESS_DONE) {
    bytes_free(&bake->track.words);
  }
  return progress;
}

void bake_destroy(Sim *sim, Bake *bake) {
  if (bake == NULL) {
    return;
  }
  shape_pool_release(sim, &bake->lease);
  if (bake->running) {
    pthread_detach(bake->thread);
  }
  if (!bake->running || atomic_exchange(&bake->parted, true)) {
    free_bake(bake);
  }
}
