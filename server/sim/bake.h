// A job that bakes a track on a thread of its own and then uploads it in slices, so that ticks go
// on meanwhile.
#ifndef JOUNCE_SIM_BAKE_H
#define JOUNCE_SIM_BAKE_H

#include <pthread.h>

#include "geometry/track.h"
#include "sim/sim.h"

typedef struct Bake {
  Spline branches[TRACK_MAX_BRANCHES]; // The job frees their arrays.
  uint32_t branch_count;
  double range;

  pthread_t thread;
  // Set by whichever is first to let go of the job: its thread, or track_job_destroy. The other one
  // frees the job.
  atomic_bool parted;
  bool running;
  bool baked;
  Status status;
  BakedTrack track; // Its words are freed once they are on the device.
  Lease lease; // In the shape pool.
  uint32_t word_count;
  uint32_t words_uploaded;
} Bake;

// The caller fills in the branches and the range.
Bake *bake_create(void);
// Takes about a millisecond at most.
Progress bake_advance(Sim *sim, Bake *job, Status *status);
// Accepts NULL. A job whose thread is still running is left to stop and free itself.
void bake_destroy(Sim *sim, Bake *job);

#endif
