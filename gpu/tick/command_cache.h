// Caches the command buffers of the last few kinds of submission. Most ticks have the same commands
// as the one before, and are then submitted again with nothing recorded.
#ifndef JOUNCE_GPU_TICK_COMMAND_CACHE_H
#define JOUNCE_GPU_TICK_COMMAND_CACHE_H

#include "gpu/tick/passes.h"

#define COMMAND_CACHE_ENTRIES 8

// All that the commands of a submission depend on, but for the dispatch schedule.
typedef struct CommandCacheKey {
  GpuWork work;
  Range uploads[GPU_TABLE_COUNT];
  uint32_t pool_sizes[POOL_COUNT];
  uint64_t store_generation; // It changes with every capacity that the kernels are told of.
} CommandCacheKey;

typedef struct CommandCacheEntry {
  CommandBuffer commands;
  CommandCacheKey key;
  WideDispatches wide;
  uint64_t last_run; // 0 while the entry has no commands.
} CommandCacheEntry;

typedef struct CommandCache {
  CommandCacheEntry entries[COMMAND_CACHE_ENTRIES];
  uint64_t runs;
} CommandCache;

// Call command_cache_deinit after a failure too.
bool command_cache_init(CommandCache *cache, const Device *device, Status *status);
void command_cache_deinit(CommandCache *cache);

// Empties the cache, for when a pipeline has been replaced.
void command_cache_forget(CommandCache *cache);

// Has the effect of passes_record and command_buffer_finish.
bool command_cache_run(CommandCache *cache, Encoder *encoder, const GpuWork *work, Status *status);

#endif
