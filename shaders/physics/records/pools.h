// Pools hold the scratch data whose size in a tick only the device can tell. All worlds share them.
//
// Kernels take entries with pool_allocate (kernels/common/pools.glsl), which counts a request even
// if it does not fit. Every kernel before kernels/solver/prepare_bodies.comp writes only scratch
// data, and that kernel cancels the rest of a tick in which a pool has overflowed. The host then
// grows the pool and runs the tick again, so a pool's size changes no result.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_POOLS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_POOLS_H

#define POOL_NEIGHBOURS 0u // the pairs that the broad phase finds, awake or not
#define POOL_SEARCHES 1u   // the chains of crowded cells that are still to be searched
#define POOL_MANIFOLDS 2u
#define POOL_WORK_WORDS 3u // in which the parts of a large pair combine their results
#define POOL_PARTS 4u      // of the narrow phase's large jobs; see kernels/common/job_parts.glsl
#define POOL_FIELD_CONTACTS 5u // of the bodies that are near a solid field
#define POOL_ISLANDS 6u        // the refined islands; see islands.h
#define POOL_ISLAND_WORDS 7u   // their bodies and pairs
#define POOL_JOINT_BLOCKS 8u   // these two are what the direct solver of joints works in
#define POOL_FACTOR_ENTRIES 9u
// It has no buffer. Its one entry stands for the kernels of slender bodies that turn fast.
#define POOL_TURNING 10u
#define POOL_COUNT 11u

// The words in an entry of a pool.
#define NEIGHBOUR_WORDS 2u
#define SEARCH_WORDS 4u
#define PART_WORDS 9u

#endif
