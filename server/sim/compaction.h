// Defragments a pool of the simulation whose free words are not contiguous, so that all of them can
// be used.
//
// Any allocation of that pool may move, with the part of an upload that has been sent. Every
// address that the simulation and the device keep is updated, and no result changes. An address
// that a caller has copied is not updated.
#ifndef JOUNCE_SERVER_SIM_COMPACTION_H
#define JOUNCE_SERVER_SIM_COMPACTION_H

#include "server/sim/sim.h"

// Does one slice of the work of opening a gap of `words`. This is Sim.compact; to take words from a
// pool, call sim_reserve_words.
void compaction_run_slice(Sim *sim, const RangeAllocator *pool, uint32_t words);

#endif
