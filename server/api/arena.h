// Memory for one decoded message: capped, never reused, and freed at once. protobuf-c can need a
// hundred times a message's size and take quadratic time over it, and the cap stops both.
#ifndef JOUNCE_API_ARENA_H
#define JOUNCE_API_ARENA_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

typedef struct ArenaBlock ArenaBlock;

// Zeros but for the limit are an empty arena.
typedef struct Arena {
  size_t limit;
  size_t used;
  bool exhausted;
  ArenaBlock *blocks;
} Arena;

// A limit within which any message of our schema with `packed_size` bytes decodes, whatever its
// values. Only one that gives a field of one value over and over, to be merged, can need more.
size_t arena_limit_to_unpack(size_t packed_size);

// Returns unset memory, or NULL past the limit.
void *arena_allocate(Arena *arena, size_t size);
// The size that an allocation asked for. It shows a NUL inside a decoded string.
size_t arena_size_of(const void *allocation);
ProtobufCAllocator arena_allocator(Arena *arena);
void arena_deinit(Arena *arena);

#endif
