// A thread pool that runs a parallel for-loop for one caller at a time.
#ifndef JOUNCE_PLATFORM_THREAD_POOL_H
#define JOUNCE_PLATFORM_THREAD_POOL_H

#include <stdint.h>

#include "common/base/status.h"

#define THREAD_POOL_MAX_THREADS 64

typedef struct ThreadPool ThreadPool;

// Handles one item. `thread_index` is 0 on the calling thread, and below the pool's thread count.
typedef void ThreadPoolTask(void *user, uint32_t item, uint32_t thread_index);

// `thread_count` includes the calling thread, and is at most THREAD_POOL_MAX_THREADS.
ThreadPool *thread_pool_create(uint32_t thread_count, Status *status);
void thread_pool_destroy(ThreadPool *pool);

// Runs `task` for each item below `count`, and returns when all are done.
void thread_pool_run(ThreadPool *pool, ThreadPoolTask *task, void *user, uint32_t count);

#endif
