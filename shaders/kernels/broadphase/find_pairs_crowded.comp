#version 460
// Reads the searches of crowded cells that find_pairs.comp deferred. Writes neighbours
// and unites islands as that kernel does. An invocation handles one body against one chain of a
// cell.
#include "shaders/kernels/common/store.glsl"

layout(local_size_x = LIST_GROUP) in;

#include "shaders/kernels/broadphase/pair_search.glsl"

void main() {
  FOR_GRID_STRIDE(at,
                  pool_has_overflowed(POOL_SEARCHES) ? 0 : counters.pools[POOL_SEARCHES].count) {
    uint slot = SEARCH_WORD(at, 0);
    PairSearch search = PairSearch(slot, swept_aabbs[slot], uintBitsToFloat(SEARCH_WORD(at, 1)), 0);
    // The neighbour pool has overflowed twice over. The tick will run again, and the count is
    // already enough for the host to grow the pool by.
    bool is_futile =
        counters.pools[POOL_NEIGHBOURS].count / 2 > parameters.pool_sizes[POOL_NEIGHBOURS];
    KEEP_LOOP for (uint next = is_futile ? 0 : SEARCH_WORD(at, 3); next != 0;) {
      next = search_walk_chain(search, int(SEARCH_WORD(at, 2)), next);
      search_filter_shortlist(search);
      search_emit_neighbours(search, search.shortlist_count > 0
                                         ? pool_allocate(POOL_NEIGHBOURS, search.shortlist_count)
                                         : POOL_NO_ROOM);
    }
  }
}
