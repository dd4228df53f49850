// Carries out on the device what compacting a pool has decided: copies the words, and corrects the
// addresses that only the device holds. This header hides Vulkan.
#ifndef JOUNCE_GPU_RELOCATION_H
#define JOUNCE_GPU_RELOCATION_H

#include "gpu/gpu.h"
#include "shaders/physics/records/relocation_layout.h"

// Both belong to the thread that calls gpu_run, overwrite the staging words, and return once the
// device has finished. A failure means that the device is lost.

// `tables` lists every tile table in the terrain pool, at its address after the moves.
bool gpu_relocate_terrain(Gpu *gpu, const Relocation *relocation, const TileTable *tables,
                          uint32_t table_count, Status *status);
// Corrects the bodies in the slots before `slot_end`, but not the staged commands.
bool gpu_relocate_shapes(Gpu *gpu, const Relocation *relocation, uint32_t slot_end, Status *status);

#endif
