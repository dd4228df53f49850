// Puts meshes, levels and tracks in the device's shape pool, in slices.
#ifndef JOUNCE_SIM_SHAPE_POOL_H
#define JOUNCE_SIM_SHAPE_POOL_H

#include "sim/sim.h"

bool shape_pool_check_room(const Sim *sim, uint32_t count, Status *status);
// Takes a slice of making room for `count` words, or of sending them, which it counts in `done`.
// The lease starts with no words, and must stay where it is until shape_pool_release.
Progress shape_pool_upload(Sim *sim, Lease *lease, const void *words, uint32_t count,
                           uint32_t *done, Status *status);
// Also accepts a lease with no words.
void shape_pool_release(Sim *sim, Lease *lease);

#endif
