// Makes a log replay allocate the logged ids even if its physics has drifted, since clients hold
// those ids.
//
// A spawn takes the lowest free index, and drift frees an index early when a body leaves the bounds
// sooner than it did. A request that fails because of drift would leave its ids to be allocated
// again.
#ifndef JOUNCE_SERVER_REPLAY_LOGGED_IDS_H
#define JOUNCE_SERVER_REPLAY_LOGGED_IDS_H

#include "server/log/record.h"
#include "server/sim/world.h"

// Call before replaying a request that created the ids in `made`. Blocks spawns from reusing any
// other free body index. Returns the blocked indices, for logged_ids_commit.
Bytes logged_ids_reserve(World *world, const Pb(Made) * made);
// Call after the request, whatever its outcome. Unblocks the indices, frees `blocked`, and marks
// all ids in `made` as used.
void logged_ids_commit(World *world, const Pb(Made) * made, Bytes *blocked);

#endif
