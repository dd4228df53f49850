// Unpacks the blocks of docs/reference/protocol.md, which block_writer.c packs.
#ifndef JOUNCE_COMMON_WIRE_BLOCK_READER_H
#define JOUNCE_COMMON_WIRE_BLOCK_READER_H

#include <stdbool.h>

#include "common/wire/block_writer.h"

// A zeroed reader is ready for block_reader_open.
typedef struct BlockReader {
  Bytes data; // padded, so that whole words can be read at the end
  size_t at;  // the byte where the next block starts
  Bytes zeros;
  struct BlockTables *tables;
} BlockReader;

// Copies the bytes.
void block_reader_open(BlockReader *reader, const uint8_t *data, size_t size);
void block_reader_free(BlockReader *reader);

// Fills `values` for a block of the given shape. False if it is cut short or a number is too long.
bool block_read(BlockReader *reader, Block shape, uint32_t *values);

static inline int32_t zigzag_decode(uint32_t value) {
  return (int32_t)(value >> 1U ^ -(value & 1U));
}

#endif
