// A first-fit allocator for ranges of words in a device buffer. Where no gap is large enough, it
// can slide allocations together. It keeps only addresses, and never sees the words.
#ifndef JOUNCE_SERVER_SIM_ASSETS_RANGE_ALLOCATOR_H
#define JOUNCE_SERVER_SIM_ASSETS_RANGE_ALLOCATOR_H

#include <stdbool.h>
#include <stdint.h>

#include "shaders/physics/records/relocation_layout.h"

// Zero-initialized, it is not reserved.
typedef struct Allocation {
  uint32_t first_word;
  uint32_t words;
} Allocation;

// An allocator with nothing reserved holds no memory.
typedef struct RangeAllocator {
  uint32_t words;
  uint32_t words_used;
  // The used ranges, in rising order. Allocations that touch form one run, so the cost depends on
  // the number of gaps.
  Allocation *runs;
  uint32_t run_count;
  uint32_t run_capacity;
} RangeAllocator;

static inline uint32_t range_allocator_free_words(const RangeAllocator *allocator) {
  return allocator->words - allocator->words_used;
}

// Fails if no gap is large enough, and then leaves the allocation as it is.
bool range_allocator_reserve(RangeAllocator *allocator, Allocation *allocation, uint32_t words);
// Zeroes the allocation. Also accepts one that is not reserved.
void range_allocator_release(RangeAllocator *allocator, Allocation *allocation);

// Works towards a gap of `words`, which must be free in total, by sliding down the fewest words
// that will open one. `allocations` must list every reserved allocation and may list empty ones;
// their addresses are updated. It stops after the allocation with which it has moved `budget`
// words, or after the most moves that a relocation holds.
Relocation range_allocator_compact(RangeAllocator *allocator, uint32_t words, uint32_t budget,
                                   Allocation *const *allocations, uint32_t allocation_count);
// The address of an allocation's word after the moves.
uint32_t relocation_address(const Relocation *relocation, uint32_t word);

#endif
