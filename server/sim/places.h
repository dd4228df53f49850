// Allocates the indices of a table of fixed size.
#ifndef JOUNCE_SIM_PLACES_H
#define JOUNCE_SIM_PLACES_H

#include <string.h>

#include "base/memory.h"

// Zero-initialized except for `size`, all its indices are free.
typedef struct Places {
  uint32_t size;
  uint32_t end; // No index from here on has ever been taken.
  Bytes returned;
} Places;

static inline uint32_t places_left(const Places *allocator) {
  return allocator->size - allocator->end + (uint32_t)(allocator->returned.size / sizeof(uint32_t));
}

// One must be available.
static inline uint32_t places_take(Places *allocator) {
  if (allocator->returned.size == 0) {
    return allocator->end++;
  }
  uint32_t index = 0;
  allocator->returned.size -= sizeof index;
  memcpy(&index, allocator->returned.data + allocator->returned.size, sizeof index);
  return index;
}

static inline void places_give(Places *allocator, uint32_t index) {
  bytes_append(&allocator->returned, &index, sizeof index);
}

#endif
