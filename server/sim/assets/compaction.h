// Reserves words in the simulation's pools, and defragments a pool whose free words are not
// contiguous. So all free words can be used.
//
// Any allocation of that pool may move, with the part of an upload that has been sent. Every
// address that the simulation and the device keep is updated, and no result changes. An address
// that a caller has copied is not updated.
#ifndef JOUNCE_SERVER_SIM_ASSETS_COMPACTION_H
#define JOUNCE_SERVER_SIM_ASSETS_COMPACTION_H

#include "server/sim/sim.h"

// The pool must have that many words free. Returns false if it has compacted one slice and must be
// called again. A slice moves 4 MiB, rounded up to whole allocations, and overwrites the staging
// words. If the device is lost, the next submission reports that.
bool compaction_reserve(Sim *sim, RangeAllocator *pool, Allocation *allocation, uint32_t words);
// Runs all the slices at once, for a change that must fall between two ticks.
void compaction_reserve_now(Sim *sim, RangeAllocator *pool, Allocation *allocation, uint32_t words);

#endif
