// How kernels take entries from the pools that physics/records/pools.h describes. It needs
// list.glsl.
#ifndef JOUNCE_SHADERS_KERNELS_COMMON_POOLS_GLSL
#define JOUNCE_SHADERS_KERNELS_COMMON_POOLS_GLSL

#define POOL_NO_ROOM 0xffffffffu

// Returns the first of `count` consecutive entries, or POOL_NO_ROOM. The pool's ListHeader then has
// a workgroup for each LIST_GROUP entries, or for each refined island.
uint pool_allocate(uint pool_id, uint count) {
  uint first;
  LIST_RESERVE(counters.pools[pool_id], pool_id == POOL_ISLANDS ? 1 : LIST_GROUP, first, count)
  if (count > parameters.pool_sizes[pool_id] || first > parameters.pool_sizes[pool_id] - count) {
    atomicOr(counters.overflowed, 1u << pool_id);
    first = POOL_NO_ROOM;
  }
  return first;
}

bool pool_has_overflowed(uint pool_id) { return (counters.overflowed >> pool_id & 1u) != 0; }

// Whether some neighbours are missing, so that no kernel may rely on the islands.
bool broad_phase_has_overflowed() {
  return (counters.overflowed & (1u << POOL_NEIGHBOURS | 1u << POOL_SEARCHES)) != 0;
}

#define NEIGHBOUR_WORD(at, word) neighbour_pool[NEIGHBOUR_WORDS * (at) + (word)]
#define SEARCH_WORD(at, word) search_pool[SEARCH_WORDS * (at) + (word)]
#define WORK_WORD(at) work_word_pool[at]
#define PART_WORD(at, word) part_pool[PART_WORDS * (at) + (word)]

#endif
