// The state hash of a world: a digest of all that decides how the world goes on. It leaves out what
// only labels or reports that: the name, tick and position in the store, tags, contact thresholds,
// and the ids that have yet to be given out.
#ifndef JOUNCE_SERVER_SIM_QUERIES_STATE_HASH_H
#define JOUNCE_SERVER_SIM_QUERIES_STATE_HASH_H

#include "server/sim/world.h"

// It fails only if the device is lost.
bool world_hash(Sim *sim, const World *world, uint64_t *hash, Status *status);

#endif
