// Has a replay whose physics has drifted give out the ids that the log has, since clients hold
// those.
//
// A spawn takes the lowest free index, and drift frees an index early when a body leaves the bounds
// sooner than it did. A request that drift has made fail would leave its ids to be given out again.
#ifndef JOUNCE_API_LOGGED_IDS_H
#define JOUNCE_API_LOGGED_IDS_H

#include "api/record.h"
#include "sim/world.h"

// Ahead of a request that had `made` these: closes every other free index to spawns. Returns which,
// for logged_ids_settle.
Bytes logged_ids_steer(World *world, const Pb(Made) * made);
// After it, whatever its outcome: opens them again, and counts all of `made` as given out.
void logged_ids_settle(World *world, const Pb(Made) * made, Bytes *closed);

#endif
