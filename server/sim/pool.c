#include "sim/pool.h"

#include <stddef.h>

bool pool_reserve(Pool *pool, Lease *lease, uint32_t words) {
  uint32_t first = 0;
  Lease **link = &pool->leases;
  for (; *link != NULL && (*link)->first_word - first < words; link = &(*link)->next) {
    first = (*link)->first_word + (*link)->words;
  }
  if (pool->words - first < words) {
    return false;
  }
  *lease = (Lease){*link, first, words};
  *link = lease;
  pool->words_used += words;
  return true;
}

void pool_release(Pool *pool, Lease *lease) {
  for (Lease **link = &pool->leases; *link != NULL; link = &(*link)->next) {
    if (*link == lease) {
      *link = lease->next;
      pool->words_used -= lease->words;
      break;
    }
  }
}
