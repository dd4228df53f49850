// What a Gpu consists of. Internal to gpu/. The device and the configuration do not change, so any
// thread may read them.
#ifndef JOUNCE_GPU_CONTEXT_H
#define JOUNCE_GPU_CONTEXT_H

#include "gpu/query/query_passes.h"
#include "gpu/tick/command_cache.h"
#include "gpu/tick/idle_skip.h"
#include "gpu/tick/pools.h"

typedef struct Gpu {
  GpuConfig config;
  GpuInfo info;
  Device device;
  Store store;
  Pools pools;
  Pipelines pipelines;
  CommandBuffer commands; // The encoder's, for all but the cached submissions.
  Encoder encoder;
  CommandCache command_cache;
  IdleSkip idle_skip;
  QueryRunner query_runner;
  uint64_t staging_bytes; // The device memory of the checkpoint staging.
  bool has_logged_cut_loop;
} Gpu;

// Sets GpuInfo.device_bytes. Call it after anything that may have replaced a buffer.
void context_count_bytes(Gpu *gpu);
// Call it after a submission; see shaders/kernels/common/loop_cap.glsl. A cut loop is a bug of
// ours, so under validation it ends the process.
void context_check_loops(Gpu *gpu);

#endif
