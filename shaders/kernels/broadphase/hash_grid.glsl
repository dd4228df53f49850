// The broad phase: a hierarchical hash grid, as in Mirtich's thesis and Ericson's Real-Time
// Collision Detection.
//
// There is a uniform grid for each power of two in cell size. The cells of all grids and all worlds
// share one hash table, which is rebuilt in each tick. A body goes in one cell only: the cell of
// its low corner, in the finest grid whose cells are larger than its swept AABB. So a huge floor
// costs no more than a crate.
//
// 1. update_aabbs.comp inserts each swept AABB. A cell links its bodies in chains of at
//    most CHAIN_LENGTH.
// 2. find_pairs.comp searches each body's own grid and the coarser grids, tests the
//    AABBs and then the oriented boxes, and unites the islands of the bodies that pass.
// 3. find_pairs_crowded.comp does the same for crowded cells, a chain to an invocation.
// 4. sleep_timers.comp and allocate_terrain_pairs.comp decide which islands sleep.
// 5. allocate_pairs.comp allocates manifolds for the pairs that are awake.
//
// Invariants:
// - Each pair is found once, by the body in the finer grid. Within one grid, the bodies' ranks
//   decide.
// - The order within a chain varies from run to run. The set of pairs does not depend on it.
// - AABBs are integers, so they are as precise far from the origin as near it.
#include "shaders/kernels/common/hashing.glsl"

#define FINEST_GRID 6

ivec3 ivec_of(Int3 value) { return ivec3(value.x, value.y, value.z); }

int grid_for_size(ivec3 size) { return max(findMSB(size.x | size.y | size.z) + 1, FINEST_GRID); }

int grid_for_aabb(SweptAabb aabb) { return grid_for_size(ivec_of(aabb.high) - ivec_of(aabb.low)); }

// A key is never 0, which marks an empty cell. Two cells share a key once in 2^63 times.
uint64_t cell_key(uint world, int grid, ivec3 cell) {
  uint64_t key = mix_bits(uint64_t(world * GRID_LEVEL_COUNT + grid) << 32 | uint(cell.y));
  key = mix_bits(key) ^ (uint64_t(uint(cell.x)) << 32 | uint(cell.z));
  return mix_bits(mix_bits(key)) | 1ul << 63;
}

// A cell's first chain has the cell's own key.
uint64_t chain_key(uint64_t key, uint chain) {
  return key + chain * 0x9e3779b97f4a7c15ul | 1ul << 63;
}

// Returns the index of the cell with this key, which it adds if need be. The table is at most half
// full, so linear probing always ends, here and in cell_find.
uint cell_insert(uint64_t key) {
  uint index = uint(key) & parameters.cell_mask;
  KEEP_LOOP for (;; index = (index + 1) & parameters.cell_mask) {
    uint64_t stored = atomicCompSwap(cells[index].key, 0ul, key);
    if (stored == 0 || stored == key) {
      break;
    }
  }
  return index;
}

// Returns the index of the cell with this key, or of an empty cell.
uint cell_find(uint64_t key) {
  uint index = uint(key) & parameters.cell_mask;
  KEEP_LOOP for (;; index = (index + 1) & parameters.cell_mask) {
    uint64_t stored = cells[index].key;
    if (stored == 0 || stored == key) {
      break;
    }
  }
  return index;
}

bool filter_rejects_all(uint bits) { return bits >> FILTER_BITS == 0 || bits << FILTER_BITS == 0; }

bool filters_collide(uint one, uint other) {
  return (one >> FILTER_BITS & other) != 0 && (other >> FILTER_BITS & one) != 0;
}
