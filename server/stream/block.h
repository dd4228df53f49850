// Packs a table of mostly small numbers, as docs/snapshots.md describes. All the lengths come
// before all the digits, so that a client can unpack a block with array operations.
#ifndef JOUNCE_STREAM_BLOCK_H
#define JOUNCE_STREAM_BLOCK_H

#include "base/memory.h"

#define BLOCK_MAX_COLUMNS 15

static inline uint32_t block_signed(int64_t value) {
  return (uint32_t)(value < 0 ? -2 * value - 1 : 2 * value);
}

typedef struct Block {
  const uint32_t *values; // row after row
  uint32_t rows;
  uint32_t columns;
  // A value's order is its column's, plus half of its row's boost times its column's slope. The two
  // may be NULL together.
  const uint8_t *boosts;
  const uint8_t *slopes;
} Block;

// Appends nothing if it has no rows. If `column_bits` is not NULL, each column's cost is added
// there.
void block_write(Block block, Bytes *to, uint64_t *column_bits);

#endif
