// Entropy coding of a table of mostly small numbers, by a variant of the Exp-Golomb code whose
// order is chosen for each column. All the length prefixes come before all the digits, so that a
// client can decode a block with array operations. docs/reference/protocol.md has the format.
#ifndef JOUNCE_COMMON_WIRE_BLOCK_WRITER_H
#define JOUNCE_COMMON_WIRE_BLOCK_WRITER_H

#include "common/base/memory.h"

#define BLOCK_MAX_COLUMNS 15
enum { BLOCK_ORDER_BITS = 4, BLOCK_ORDER_ALL_ZEROS = 15 };

static inline uint32_t zigzag_encode(int64_t value) { return (uint32_t)(2 * value ^ value >> 63); }

typedef struct Block {
  const uint32_t *values; // row after row
  uint32_t rows;
  uint32_t columns;
  // A value's order is its column's order, plus half of its row's boost times its column's slope.
  // `boosts` and `slopes` may both be NULL.
  const uint8_t *boosts;
  const uint8_t *slopes;
} Block;

// Appends the coded block to `to`, or nothing if the block has no rows. `column_bits`, if not NULL,
// gets each column's size in bits.
void block_write(Block block, Bytes *scratch, Bytes *to, uint64_t *column_bits);

#endif
