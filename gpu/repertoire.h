// Caches the command buffers of the last few kinds of submission. Most ticks have the same commands
// as the one before, and are then submitted again with nothing recorded.
#ifndef JOUNCE_GPU_REPERTOIRE_H
#define JOUNCE_GPU_REPERTOIRE_H

#include "gpu/passes.h"

#define REPERTOIRE_TUNES 8

// All that the commands of a submission depend on, but for the dispatch schedule.
typedef struct Score {
  GpuWork work;
  Range uploads[GPU_TABLE_COUNT];
  uint32_t pool_sizes[POOL_COUNT];
} Score;

typedef struct Tune {
  Channel channel;
  Score score;
  Turns wide;
  uint64_t last_run; // 0 while the entry has no commands.
} Tune;

typedef struct Repertoire {
  Tune tunes[REPERTOIRE_TUNES];
  uint64_t runs;
} Repertoire;

// Call repertoire_deinit after a failure too.
bool repertoire_init(Repertoire *cache, const Device *device, Status *status);
void repertoire_deinit(Repertoire *cache);

// Empties the cache, for when a pipeline or a buffer has been replaced.
void repertoire_forget(Repertoire *cache);

// Has the effect of passes_record and command_buffer_finish.
bool repertoire_run(Repertoire *cache, Encoder *encoder, const GpuWork *work, Status *status);

#endif
