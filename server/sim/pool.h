// Hands out runs of words in a device buffer, each in the first gap that is large enough. Where
// none is, it can slide leases together. It keeps only addresses, and never sees the words.
#ifndef JOUNCE_SIM_POOL_H
#define JOUNCE_SIM_POOL_H

#include <stdbool.h>
#include <stdint.h>

#include "shaders/relocate/layout.h"

// Zeros are one that is not reserved.
typedef struct Lease {
  uint32_t first_word;
  uint32_t words;
} Lease;

// One with nothing reserved holds no memory.
typedef struct Pool {
  uint32_t words;
  uint32_t words_used;
  Lease *runs; // in rising order. Leases that touch are one run, so the cost goes by the gaps.
  uint32_t run_count;
  uint32_t run_room;
} Pool;

static inline uint32_t pool_free_words(const Pool *pool) { return pool->words - pool->words_used; }

// Fails if no gap is large enough, and leaves the lease as it is.
bool pool_reserve(Pool *pool, Lease *lease, uint32_t words);
// Zeroes the lease. Also accepts one that is not reserved.
void pool_release(Pool *pool, Lease *lease);

// Works towards a gap of `words`, which must be free in all, by sliding down the fewest words that
// will open one. `leases` are all that are reserved, and any with no words, and it changes their
// addresses. It stops after the lease with which it has moved `budget` words, or after the most
// moves that a relocation holds.
Relocation pool_compact(Pool *pool, uint32_t words, uint32_t budget, Lease *const *leases,
                        uint32_t lease_count);
// Where a word of a lease is after the moves.
uint32_t relocation_address(const Relocation *relocation, uint32_t word);

#endif
