// The broad phase: a grid for each power of two in size, all in one hash table. A body goes in one
// cell, by its low corner, of the finest grid whose cells are larger than its bound. It then looks
// for neighbours in its own grid and the coarser ones, so the smaller of two bodies finds the pair.
#include "shaders/hashing.glsl"

#define FINEST_LEVEL 6

ivec3 ivec_of(Int3 value) { return ivec3(value.x, value.y, value.z); }

int level_of(ivec3 size) { return max(findMSB(size.x | size.y | size.z) + 1, FINEST_LEVEL); }

int bound_level(Bound bound) { return level_of(ivec_of(bound.high) - ivec_of(bound.low)); }

// Never 0. Two cells share a key once in 2^63 times.
uint64_t cell_key(uint world, int level, ivec3 cell) {
  uint64_t key = mix_bits(uint64_t(world * LEVEL_COUNT + level) << 32 | uint(cell.y));
  key = mix_bits(key) ^ (uint64_t(uint(cell.x)) << 32 | uint(cell.z));
  return mix_bits(mix_bits(key)) | 1ul << 63;
}

// A cell's first chain has the cell's own key.
uint64_t chain_key(uint64_t key, uint chain) {
  return key + chain * 0x9e3779b97f4a7c15ul | 1ul << 63;
}

// The table is at most half full, so both searches end.
uint cell_claim(uint64_t key) {
  uint at = uint(key) & parameters.cell_mask;
  KEEP_LOOP for (;; at = (at + 1) & parameters.cell_mask) {
    uint64_t held = atomicCompSwap(cells[at].key, 0ul, key);
    if (held == 0 || held == key) {
      break;
    }
  }
  return at;
}

// The cell with this key, or an empty one.
uint cell_find(uint64_t key) {
  uint at = uint(key) & parameters.cell_mask;
  KEEP_LOOP for (;; at = (at + 1) & parameters.cell_mask) {
    uint64_t held = cells[at].key;
    if (held == 0 || held == key) {
      break;
    }
  }
  return at;
}

bool filter_is_solitary(uint bits) { return bits >> FILTER_BITS == 0 || bits << FILTER_BITS == 0; }

bool filters_meet(uint one, uint other) {
  return (one >> FILTER_BITS & other) != 0 && (other >> FILTER_BITS & one) != 0;
}
