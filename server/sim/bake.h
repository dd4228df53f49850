// A track on its way to the device: baked on a thread of its own, then uploaded in slices, so that
// ticks go on meanwhile.
#ifndef JOUNCE_SIM_BAKE_H
#define JOUNCE_SIM_BAKE_H

#include <pthread.h>

#include "geometry/track.h"
#include "sim/sim.h"

typedef struct Bake {
  Spline branches[TRACK_MAX_BRANCHES]; // it frees their arrays
  uint32_t branch_count;
  double range;

  pthread_t thread;
  atomic_bool parted; // set by whichever is first to let go: the thread, or bake_destroy
  bool running;
  bool baked;
  Status status;
  BakedTrack track; // its words are freed once they are on the device
  Lease lease;      // in the shape pool
  uint32_t word_count;
  uint32_t words_uploaded;
} Bake;

// The caller fills in the branches and the range.
Bake *bake_create(void);
// Takes about a millisecond at most.
Progress bake_advance(Sim *sim, Bake *bake, Status *status);
// Accepts NULL. A bake that is still running is left to stop and free itself.
void bake_destroy(Sim *sim, Bake *bake);

#endif
