// Keeps the command buffers of the last few kinds of submission. Most ticks are the same list of
// commands as the one before, and are then submitted again with nothing recorded.
#ifndef JOUNCE_GPU_REPERTOIRE_H
#define JOUNCE_GPU_REPERTOIRE_H

#include "gpu/passes.h"

#define REPERTOIRE_TUNES 8

// All that the commands of a submission depend on.
typedef struct Score {
  GpuWork work;
  Range uploads[GPU_TABLE_COUNT];
  uint32_t pool_sizes[POOL_COUNT];
} Score;

typedef struct Tune {
  Channel channel;
  Score score;
  Turns wide;
  uint64_t last_run; // 0 while it has no commands
} Tune;

typedef struct Repertoire {
  Tune tunes[REPERTOIRE_TUNES];
  uint64_t runs;
} Repertoire;

// Call repertoire_deinit after a failure too.
bool repertoire_init(Repertoire *repertoire, const Device *device, Status *status);
void repertoire_deinit(Repertoire *repertoire);

// For when a pipeline or a buffer has been replaced.
void repertoire_forget(Repertoire *repertoire);

// Has the effect of passes_record and channel_finish.
bool repertoire_run(Repertoire *repertoire, Encoder *encoder, const GpuWork *work, Status *status);

#endif
