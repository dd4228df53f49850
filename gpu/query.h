// Casts, ground queries and overlaps on the device, each in a submission of its own. They read the
// store as the last gpu_run left it, and write nothing to it. This header hides Vulkan.
#ifndef JOUNCE_GPU_QUERY_H
#define JOUNCE_GPU_QUERY_H

#include "gpu/gpu.h"
#include "gpu/query/exchange.h"

QueryExchange *gpu_query_exchange(const Gpu *gpu);
// Where the request's rows or volumes go. This memory is very slow to read.
void *gpu_query_rows(const Gpu *gpu);

// Does all that needs no rows, so other threads can fill them in meanwhile. With `builds_bvh` it
// starts to build the BVH of the bodies in the pages. Otherwise the last BVH is searched.
bool gpu_prepare_query(Gpu *gpu, bool builds_bvh, Status *status);
// Must follow gpu_prepare_query. A failure of either means that the device is lost.
bool gpu_run_query(Gpu *gpu, Status *status);

#endif
