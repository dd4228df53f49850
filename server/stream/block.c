#include "stream/block.h"

#include <string.h>

enum { ORDER_BITS = 4, ALL_ZEROS = 15, LENGTHS = 33 };

static uint32_t length_of(uint32_t value) {
  return 63U - (uint32_t)__builtin_clzll(2 * (uint64_t)value + 1);
}

typedef struct Plan {
  uint32_t order;
  uint32_t prefix_bits;
  uint32_t bits;
} Plan;

// `counts` says how many values have each length, less their own share of the order.
static Plan plan_column(const uint32_t *counts, uint32_t rows) {
  uint32_t longer = rows - counts[0]; // than the order
  uint32_t excess = 0;                // their bits beyond it
  for (uint32_t length = 1; length < LENGTHS; length++) {
    excess += length * counts[length];
  }
  Plan best = {.bits = UINT32_MAX};
  for (uint32_t order = 0; order < ALL_ZEROS; order++) {
    uint32_t bits = rows * (order + 1) + 2 * excess - longer;
    if (bits < best.bits) {
      best = (Plan){order, rows + excess, bits};
    }
    excess -= longer;
    longer -= counts[order + 1];
  }
  return best;
}

static void put(uint8_t *bytes, uint64_t at, uint64_t bits) {
  uint64_t words[2];
  memcpy(words, bytes + at / 64 * sizeof *words, sizeof words);
  words[0] |= bits << at % 64;
  words[1] |= bits >> 1U >> (63 - at % 64);
  memcpy(bytes + at / 64 * sizeof *words, words, sizeof words);
}

static uint32_t share_of(Block block, uint32_t row, uint32_t column) {
  return block.boosts != NULL ? block.boosts[row] * block.slopes[column] / 2U : 0;
}

static void plan_columns(Block block, Plan *plans) {
  uint32_t counts[BLOCK_MAX_COLUMNS][LENGTHS] = {0};
  uint32_t shares[BLOCK_MAX_COLUMNS] = {0};
  uint32_t any[BLOCK_MAX_COLUMNS] = {0};
  const uint32_t *value = block.values;
  for (uint32_t row = 0; row < block.rows; row++) {
    for (uint32_t column = 0; column < block.columns; column++, value++) {
      uint32_t share = share_of(block, row, column);
      counts[column][length_of(*value >> share)]++;
      shares[column] += share;
      any[column] |= *value;
    }
  }
  for (uint32_t column = 0; column < block.columns; column++) {
    plans[column] =
        any[column] != 0 ? plan_column(counts[column], block.rows) : (Plan){ALL_ZEROS, 0, 0};
    plans[column].bits += any[column] != 0 ? shares[column] : 0;
  }
}

// Writes bits in order, from any place on, into bytes that are zero there.
typedef struct Writer {
  uint8_t *bytes;
  uint64_t at; // of the first bit that is held
  uint64_t held;
  uint32_t count;
} Writer;

static void writer_flush(Writer *writer) {
  put(writer->bytes, writer->at, writer->held);
  writer->at += writer->count;
  writer->held = writer->count = 0;
}

static void writer_add(Writer *writer, uint64_t bits, uint32_t count) {
  if (writer->count + count >= 64) {
    writer_flush(writer);
  }
  writer->held |= bits << writer->count;
  writer->count += count;
}

void block_write(Block block, Bytes *to, uint64_t *column_bits) {
  if (block.rows == 0) {
    return;
  }
  Plan plans[BLOCK_MAX_COLUMNS];
  plan_columns(block, plans);
  uint64_t digits_at = (uint64_t)block.columns * ORDER_BITS;
  uint64_t total = digits_at;
  for (uint32_t column = 0; column < block.columns; column++) {
    digits_at += plans[column].prefix_bits;
    total += plans[column].bits;
    if (column_bits != NULL) {
      column_bits[column] += ORDER_BITS + plans[column].bits;
    }
  }
  size_t room = (total / 64 + 2) * sizeof(uint64_t);
  Writer prefixes = {.bytes = memset(bytes_extend(to, room), 0, room)};
  Writer digits = {.bytes = prefixes.bytes, .at = digits_at};
  to->size -= room - (total + 7) / 8;
  for (uint32_t column = 0; column < block.columns; column++) {
    writer_add(&prefixes, plans[column].order, ORDER_BITS);
  }
  const uint32_t *value = block.values;
  for (uint32_t row = 0; row < block.rows; row++) {
    for (uint32_t column = 0; column < block.columns; column++, value++) {
      if (plans[column].order != ALL_ZEROS) {
        uint32_t order = plans[column].order + share_of(block, row, column);
        uint32_t zeros = length_of(*value >> order);
        uint32_t width = order + zeros - (zeros > 0);
        writer_add(&prefixes, 1ULL << zeros, zeros + 1);
        writer_add(&digits, *value & ((1ULL << width) - 1), width);
      }
    }
  }
  writer_flush(&prefixes);
  writer_flush(&digits);
}
