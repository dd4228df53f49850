// What a Gpu is asked for, and what it has got.
#ifndef JOUNCE_GPU_CONFIG_H
#define JOUNCE_GPU_CONFIG_H

#include <stdbool.h>
#include <stdint.h>

typedef enum Gatherer { GATHERER_COMPUTE, GATHERER_RASTER } Gatherer;

typedef struct GpuConfig {
  const char *device; // A number from the list or part of a name; NULL for the best.
  bool require_gpu;
  bool validate; // Use Vulkan's validation layers. Any report ends the process.
  Gatherer gatherer;
  uint32_t pages;
  uint32_t worlds;
  uint32_t models;
  uint32_t joints;
  uint32_t readbacks;     // The most in one run.
  uint64_t terrain_bytes; // This and the next two are reduced if the device cannot bind as much.
  uint64_t shape_bytes;
  uint64_t manifolds; // The most that the pools of pairs may grow to.
  float tick_seconds;
  uint32_t substeps;
} GpuConfig;

typedef struct GpuInfo {
  char name[256];
  char driver[520];
  bool is_gpu;
  uint32_t terrain_words;
  uint32_t shape_words;
  uint32_t manifolds;    // The limit that the pool may grow to.
  uint64_t device_bytes; // All buffers as they are now, the pools included.
} GpuInfo;

#endif
