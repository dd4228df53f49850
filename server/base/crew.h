// A thread pool that runs a parallel for-loop for one caller at a time.
#ifndef JOUNCE_BASE_CREW_H
#define JOUNCE_BASE_CREW_H

#include <stdint.h>

#include "base/status.h"

#define CREW_MAX_HANDS 64

typedef struct Crew Crew;

// Handles one item. `thread_index` is 0 on the calling thread, and below the pool's thread count.
typedef void CrewTask(void *user, uint32_t item, uint32_t thread_index);

// `thread_count` includes the calling thread, and is at most THREAD_POOL_MAX_THREADS.
Crew *crew_create(uint32_t thread_count, Status *status);
void crew_destroy(Crew *pool);

// Runs `task` for each item below `count`, and returns when all are done.
void crew_run(Crew *pool, CrewTask *task, void *user, uint32_t count);

#endif
