#include "common/wire/block_writer.h"

#include <string.h>

enum { BIT_LENGTH_COUNT = 33 };

// Reads the bit length from a double's exponent, which is faster than counting leading zeros on
// some processors.
static uint32_t bit_length(uint32_t value) {
  double odd = (double)(2 * (int64_t)value + 1);
  uint64_t bits = 0;
  memcpy(&bits, &odd, sizeof bits);
  return (uint32_t)(bits >> 52U) - 1023;
}

typedef struct ColumnPlan {
  uint32_t order;
  uint32_t bits;
} ColumnPlan;

// Chooses the order that codes a column in the fewest bits. `counts` is a histogram of the values'
// bit lengths, each less the part of its order that comes from its row's boost.
static ColumnPlan plan_column(const uint32_t *counts, uint32_t rows) {
  uint32_t longer = rows - counts[0]; // values longer than the order
  uint32_t excess = 0;                // their total bits beyond the order
  for (uint32_t length = 1; length < BIT_LENGTH_COUNT; length++) {
    excess += length * counts[length];
  }
  ColumnPlan best = {.bits = UINT32_MAX};
  for (uint32_t order = 0; order < BLOCK_ORDER_ALL_ZEROS; order++) {
    uint32_t bits = rows * (order + 1) + 2 * excess - longer;
    if (bits < best.bits) {
      best = (ColumnPlan){order, bits};
    }
    excess -= longer;
    longer -= counts[order + 1];
  }
  return best;
}

// Appends bits, lowest first. Each call stores a whole word, which needs no branch.
typedef struct BitWriter {
  uint8_t *next;
  uint64_t pending_bits;
  uint32_t count;
} BitWriter;

static void bit_writer_add(BitWriter *writer, uint64_t bits, uint32_t count) {
  writer->pending_bits |= bits << writer->count;
  writer->count += count;
  memcpy(writer->next, &writer->pending_bits, sizeof writer->pending_bits);
  writer->next += writer->count / 8;
  writer->pending_bits >>= writer->count & ~7U;
  writer->count &= 7U;
}

// Scratch for one value. At first `width` is the part of its order that comes from its row's boost,
// and `excess` is its bit length beyond that. Once the orders are chosen, `width` becomes its count
// of digits.
typedef struct ValueWidths {
  uint8_t width;
  uint8_t excess;
} ValueWidths;

// Returns the block's size in bits.
static uint64_t plan_columns(Block block, ValueWidths *widths, ColumnPlan *plans) {
  uint64_t total = 0;
  for (uint32_t column = 0; column < block.columns; column++) {
    uint32_t counts[BIT_LENGTH_COUNT] = {0};
    uint32_t slope = block.boosts != NULL ? block.slopes[column] : 0;
    uint32_t boost_bits = 0;
    uint32_t any = 0;
    for (size_t row = 0, at = column; row < block.rows; row++, at += block.columns) {
      uint32_t boost_order = slope > 0 ? block.boosts[row] * slope / 2 : 0;
      uint32_t excess = bit_length(block.values[at] >> boost_order);
      widths[at] = (ValueWidths){(uint8_t)boost_order, (uint8_t)excess};
      counts[excess]++;
      boost_bits += boost_order;
      any |= block.values[at];
    }
    plans[column] =
        any != 0 ? plan_column(counts, block.rows) : (ColumnPlan){BLOCK_ORDER_ALL_ZEROS, 0};
    plans[column].bits += BLOCK_ORDER_BITS + (any != 0 ? boost_bits : 0);
    total += plans[column].bits;
  }
  return total;
}

void block_write(Block block, Bytes *scratch, Bytes *to, uint64_t *column_bits) {
  size_t count = (size_t)block.rows * block.columns;
  if (count == 0) {
    return;
  }
  scratch->size = 0;
  ValueWidths *widths = (ValueWidths *)bytes_extend(scratch, count * sizeof *widths);
  ColumnPlan plans[BLOCK_MAX_COLUMNS];
  uint64_t total = plan_columns(block, widths, plans);
  BitWriter writer = {.next = bytes_extend(to, (total + 7) / 8 + sizeof writer.pending_bits)};
  to->size -= sizeof writer.pending_bits;
  for (uint32_t column = 0; column < block.columns; column++) {
    bit_writer_add(&writer, plans[column].order, BLOCK_ORDER_BITS);
    if (column_bits != NULL) {
      column_bits[column] = plans[column].bits;
    }
  }
  for (ValueWidths *entry = widths; entry < widths + count;) {
    for (uint32_t column = 0; column < block.columns; column++, entry++) {
      uint32_t order = plans[column].order;
      if (order != BLOCK_ORDER_ALL_ZEROS) {
        uint32_t is_long = entry->excess > order;
        uint32_t zeros = is_long * (entry->excess - order);
        entry->width = (uint8_t)(entry->width + order + zeros - is_long);
        bit_writer_add(&writer, 1ULL << zeros, zeros + 1);
      } else {
        entry->width = 0;
      }
    }
  }
  for (size_t at = 0; at < count; at++) {
    bit_writer_add(&writer, block.values[at] & ((1ULL << widths[at].width) - 1), widths[at].width);
  }
}
