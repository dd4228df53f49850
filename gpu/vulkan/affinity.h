// Pins each of lavapipe's worker threads to a processor of its own.
//
// lavapipe has a worker for each processor, and wakes them all from a further thread. Linux then
// queues one worker behind another, and most dispatches end before it would migrate that worker, so
// they take twice as long.
#ifndef JOUNCE_GPU_VULKAN_AFFINITY_H
#define JOUNCE_GPU_VULKAN_AFFINITY_H

#include "common/base/memory.h"

// The ids of this process's threads, oldest first.
Bytes affinity_list_threads(void);

// Pins the threads that the driver has started since `before` was listed, if there are over twice
// as many as processors.
void affinity_spread_workers(const Bytes *before);

#endif
