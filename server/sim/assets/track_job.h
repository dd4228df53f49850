// A job that bakes a track on a thread of its own and then uploads it in slices, so that ticks go
// on meanwhile.
#ifndef JOUNCE_SERVER_SIM_ASSETS_TRACK_JOB_H
#define JOUNCE_SERVER_SIM_ASSETS_TRACK_JOB_H

#include <pthread.h>

#include "common/geometry/track.h"
#include "server/sim/sim.h"

typedef struct TrackJob {
  Spline branches[TRACK_MAX_BRANCHES]; // The job frees their arrays.
  uint32_t branch_count;
  double range;

  pthread_t thread;
  // Set by whichever is first to let go of the job: its thread, or track_job_destroy. The other one
  // frees the job.
  atomic_bool let_go;
  bool running;
  bool baked;
  Status status;
  BakedTrack track;      // Its words are freed once they are on the device.
  Allocation allocation; // In the shape pool.
  uint32_t word_count;
  uint32_t words_uploaded;
} TrackJob;

// The caller fills in the branches and the range.
TrackJob *track_job_create(void);
// Takes about a millisecond at most.
Progress track_job_advance(Sim *sim, TrackJob *job, Status *status);
// Accepts NULL. A job whose thread is still running is left to stop and free itself.
void track_job_destroy(Sim *sim, TrackJob *job);

#endif
