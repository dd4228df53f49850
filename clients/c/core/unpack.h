// Decodes a message in memory that is bounded by its size.
#ifndef JOUNCE_CLIENTS_C_CORE_UNPACK_H
#define JOUNCE_CLIENTS_C_CORE_UNPACK_H

#include <math.h>

#include "common/wire/arena.h"

// NULL if it does not decode. The caller ends the arena with arena_deinit in either case.
static inline const void *unpack_message(const ProtobufCMessageDescriptor *kind,
                                         const uint8_t *data, size_t size, Arena *arena) {
  *arena = (Arena){.limit = (size_t)fmin(1e6 + 128.0 * (double)size, 1e9)};
  ProtobufCAllocator allocator = arena_allocator(arena);
  return protobuf_c_message_unpack(kind, &allocator, size, data);
}

#endif
