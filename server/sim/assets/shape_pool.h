// Puts meshes, levels and tracks in the device's shape pool, in slices.
#ifndef JOUNCE_SERVER_SIM_ASSETS_SHAPE_POOL_H
#define JOUNCE_SERVER_SIM_ASSETS_SHAPE_POOL_H

#include "server/sim/sim.h"

bool shape_pool_check_room(const Sim *sim, uint32_t count, Status *status);
// Does one slice of making room for `count` words, or of uploading them. `done` counts the words
// uploaded. The allocation starts empty, and the Allocation struct must not move until
// shape_pool_release.
Progress shape_pool_upload(Sim *sim, Allocation *allocation, const void *words, uint32_t count,
                           uint32_t *done, Status *status);
// Also accepts an empty allocation.
void shape_pool_release(Sim *sim, Allocation *allocation);

#endif
