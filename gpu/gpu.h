// The body store on a Vulkan device, and the passes that run over it. This header hides Vulkan.
//
// One thread fills the host tables, then calls gpu_run, which returns once the device has finished.
// Between runs the device touches nothing, so the tables need no second copy.
#ifndef JOUNCE_GPU_GPU_H
#define JOUNCE_GPU_GPU_H

#include <stdio.h>

#include "common/base/status.h"
#include "gpu/config.h"
#include "gpu/tables.h"
#include "gpu/work.h"

typedef struct Gpu Gpu;

bool gpu_list_devices(FILE *out, Status *status);

Gpu *gpu_create(const GpuConfig *config, Status *status);
void gpu_destroy(Gpu *gpu);

const GpuInfo *gpu_info(const Gpu *gpu);
const GpuTables *gpu_tables(const Gpu *gpu);
const char *gpu_pass_name(Pass pass);

// Compiles an operator's GLSL into the kernels, before any body exists. An error in one of the
// functions has the status field "[number]".
bool gpu_set_functions(Gpu *gpu, const char *const *functions, uint32_t count, Status *status);

// Has the next run upload one entry of a table.
void gpu_mark_dirty(Gpu *gpu, GpuTable table, uint32_t index);

// Raises a capacity to at least `entries`, between runs. Its lasting buffers keep their content,
// and their new entries are zero. It changes nothing if the memory cannot be had. The pools and the
// contact cache grow by themselves, and the ring of packed bodies does not grow.
bool gpu_reserve(Gpu *gpu, Capacity capacity, uint32_t entries, Status *status);

// Pools that are too small for a tick grow, and it runs again. A failure means that the device is
// lost.
bool gpu_run(Gpu *gpu, const GpuWork *work, GpuResult *result, Status *status);

// A slot of the readback ring stays as it is until another run is told to fill it, so other
// threads can read it while the next ticks are stepped.
const PackedBody *gpu_ring_bodies(const Gpu *gpu, uint32_t ring_slot);

#endif
