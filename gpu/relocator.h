// The kernels and scratch buffer behind gpu/relocation.h.
#ifndef JOUNCE_GPU_RELOCATOR_H
#define JOUNCE_GPU_RELOCATOR_H

#include "gpu/store.h"
#include "gpu/vulkan/command_buffer.h"
#include "gpu/vulkan/program.h"

typedef struct Relocator {
  const Store *store;
  CommandBuffer commands;
  Program program;
  Buffer scratch; // Vulkan cannot copy between ranges that overlap, so those go through here.
} Relocator;

// Runs each kernel once, so that none is compiled later. Call relocator_deinit after a failure too.
// It accepts a zero-initialized relocator.
bool relocator_init(Relocator *relocator, const Device *device, const Store *store, Status *status);
void relocator_deinit(Relocator *relocator, const Device *device);

Relocator *gpu_relocator(Gpu *gpu);

#endif
