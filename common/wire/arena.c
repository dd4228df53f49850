#include "common/wire/arena.h"

#include <stdlib.h>

#include "common/base/memory.h"

// For fuzzing each allocation has a block of its own, so that the sanitizer sees past its end.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define SPARE_WORDS(arena) 0
#else
#define SPARE_WORDS(arena) (64 + (arena)->used / sizeof(size_t) / 2)
#endif

// Each allocation is a word with its size, then its bytes.
struct ArenaBlock {
  ArenaBlock *next;
  size_t free_words;
  size_t words[];
};

// Defaults are left out on the wire, so two bytes can stand for a whole struct, the pointer to it
// and protobuf-c's bookkeeping for it. tests/common/wire/test_arena.c checks every field of the
// schema against these numbers.
enum { UNPACKED_BASE_BYTES = 32768, UNPACKED_BYTES_PER_BYTE = 128 };

size_t arena_limit_to_unpack(size_t packed_size) {
  return UNPACKED_BASE_BYTES + UNPACKED_BYTES_PER_BYTE * packed_size;
}

void *arena_allocate(Arena *arena, size_t size) {
  size_t words = size / sizeof(size_t) + 2;
  if (size > arena->limit || words * sizeof(size_t) > arena->limit - arena->used) {
    arena->exhausted = true;
    return NULL;
  }
  if (arena->blocks == NULL || arena->blocks->free_words < words) {
    size_t room = words + SPARE_WORDS(arena);
    ArenaBlock *block = memory_resize(NULL, 1, sizeof *block + room * sizeof(size_t));
    block->next = arena->blocks;
    block->free_words = room;
    arena->blocks = block;
  }
  arena->used += words * sizeof(size_t);
  arena->blocks->free_words -= words;
  size_t *header = &arena->blocks->words[arena->blocks->free_words];
  *header = size;
  return header + 1;
}

size_t arena_size_of(const void *allocation) { return ((const size_t *)allocation)[-1]; }

static void *allocate_for_protobuf(void *arena, size_t size) { return arena_allocate(arena, size); }

static void keep_until_deinit(void *arena, void *allocation) {
  (void)arena;
  (void)allocation;
}

ProtobufCAllocator arena_allocator(Arena *arena) {
  return (ProtobufCAllocator){allocate_for_protobuf, keep_until_deinit, arena};
}

void arena_deinit(Arena *arena) {
  while (arena->blocks != NULL) {
    ArenaBlock *block = arena->blocks;
    arena->blocks = block->next;
    free(block);
  }
}
