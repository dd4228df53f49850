// Reserves words in the simulation's pools, and compacts a pool whose free words are not in one
// piece. So whatever is free can be used.
//
// Any lease of that pool may move. All that the simulation and the device keep of its address
// follows it, with the part of an upload that has been sent, and no result changes. An address that
// a caller has copied does not follow.
#ifndef JOUNCE_SIM_COMPACTION_H
#define JOUNCE_SIM_COMPACTION_H

#include "sim/sim.h"

// The pool must have that many words free. Returns false if it has compacted for a slice and must
// be called again. A slice moves 4 MiB, and the rest of the lease in which those end. It overwrites
// the staging words. If the device is lost, that shows in the next submission.
bool compaction_reserve(Sim *sim, Pool *pool, Lease *lease, uint32_t words);
// All the slices at once, for a change that must fall between two ticks.
void compaction_reserve_now(Sim *sim, Pool *pool, Lease *lease, uint32_t words);

#endif
