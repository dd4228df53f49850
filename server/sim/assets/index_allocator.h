// Allocates the indices of a table of fixed size.
#ifndef JOUNCE_SERVER_SIM_ASSETS_INDEX_ALLOCATOR_H
#define JOUNCE_SERVER_SIM_ASSETS_INDEX_ALLOCATOR_H

#include <string.h>

#include "common/base/memory.h"

// Zero-initialized except for `size`, all its indices are free.
typedef struct IndexAllocator {
  uint32_t size;
  uint32_t end; // No index from here on has ever been taken.
  Bytes free_list;
} IndexAllocator;

static inline uint32_t index_allocator_available(const IndexAllocator *allocator) {
  return allocator->size - allocator->end +
         (uint32_t)(allocator->free_list.size / sizeof(uint32_t));
}

// One must be available.
static inline uint32_t index_allocator_take(IndexAllocator *allocator) {
  if (allocator->free_list.size == 0) {
    return allocator->end++;
  }
  uint32_t index = 0;
  allocator->free_list.size -= sizeof index;
  memcpy(&index, allocator->free_list.data + allocator->free_list.size, sizeof index);
  return index;
}

static inline void index_allocator_release(IndexAllocator *allocator, uint32_t index) {
  bytes_append(&allocator->free_list, &index, sizeof index);
}

#endif
