// Hands out runs of words in a device buffer, each in the first gap that is large enough.
#ifndef JOUNCE_SIM_POOL_H
#define JOUNCE_SIM_POOL_H

#include <stdbool.h>
#include <stdint.h>

// Its holder keeps it in one place for as long as it is reserved. Zeros are one that is not.
typedef struct Lease {
  struct Lease *next;
  uint32_t first_word;
  uint32_t words;
} Lease;

typedef struct Pool {
  uint32_t words;
  uint32_t words_used;
  Lease *leases; // in rising order
} Pool;

bool pool_reserve(Pool *pool, Lease *lease, uint32_t words);
// Also accepts a lease that was never reserved.
void pool_release(Pool *pool, Lease *lease);

#endif
