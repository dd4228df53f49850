// Memory for one decoded message: capped, never reused, and freed at once. protobuf-c can need a
// hundred times a message's size and take quadratic time over it, and the cap stops both.
#ifndef JOUNCE_COMMON_WIRE_ARENA_H
#define JOUNCE_COMMON_WIRE_ARENA_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

typedef struct ArenaBlock ArenaBlock;

// An arena that is zeroed, except for its limit, is empty.
typedef struct Arena {
  size_t limit;
  size_t used;
  bool exhausted;
  ArenaBlock *blocks;
} Arena;

// Returns a limit within which any message of our schema with `packed_size` bytes decodes, whatever
// its values. The only exception is a message that repeats a singular field many times, to be
// merged.
size_t arena_limit_to_unpack(size_t packed_size);

// Returns uninitialized memory, or NULL past the limit.
void *arena_allocate(Arena *arena, size_t size);
// Returns the size that an allocation asked for. Comparing that with strlen reveals a NUL inside a
// decoded string.
size_t arena_size_of(const void *allocation);
ProtobufCAllocator arena_allocator(Arena *arena);
void arena_deinit(Arena *arena);

#endif
