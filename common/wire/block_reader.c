#include "common/wire/block_reader.h"

#include <stdlib.h>
#include <string.h>

#include "common/wire/delta_coding.h"

enum { WORD_BITS = 56, MAX_DIGITS = 31, LANES = 16, LONG_KEY = 64 };

// A byte for each number of a row.
typedef uint8_t RowBytes __attribute__((vector_size(LANES)));

// The decoding of one byte of length prefixes, each of which is a run of zeros and then a one.
typedef struct PrefixByte {
  uint64_t runs; // a byte for each set bit: the count of zeros before it
  uint32_t ones;
  uint32_t last_run; // the zeros after the last set bit
} PrefixByte;

// The mask of a number's digits, and its implicit leading one if its prefix has any zeros.
typedef struct DigitFormat {
  uint32_t mask;
  uint32_t lead;
} DigitFormat;

typedef struct BlockTables {
  PrefixByte prefixes[256];
  DigitFormat digits[2 * LONG_KEY]; // by the count of digits, plus LONG_KEY if the prefix has zeros
} BlockTables;

static BlockTables *make_tables(void) {
  BlockTables *tables = memory_zeroed(1, sizeof *tables);
  for (uint32_t byte = 0; byte < COUNT_OF(tables->prefixes); byte++) {
    PrefixByte *entry = &tables->prefixes[byte];
    for (uint32_t bit = 0; bit < 8; bit++) {
      entry->last_run++;
      if ((byte >> bit & 1U) != 0) {
        entry->runs |= (uint64_t)(entry->last_run - 1) << 8 * entry->ones++;
        entry->last_run = 0;
      }
    }
  }
  for (uint32_t width = 0; width <= MAX_DIGITS; width++) {
    tables->digits[width] = (DigitFormat){(1U << width) - 1, 0};
    tables->digits[LONG_KEY + width] = (DigitFormat){(1U << width) - 1, 1U << width};
  }
  return tables;
}

void block_reader_open(BlockReader *reader, const uint8_t *data, size_t size) {
  reader->tables = reader->tables != NULL ? reader->tables : make_tables();
  reader->data.size = reader->at = 0;
  bytes_append(&reader->data, data, size);
  bytes_extend_zeroed(&reader->data, sizeof(uint64_t));
  reader->data.size = size;
}

void block_reader_free(BlockReader *reader) {
  bytes_free(&reader->data);
  bytes_free(&reader->zeros);
  free(reader->tables);
}

// Returns at least WORD_BITS bits, starting at `bit`, which must not be past the end.
static uint64_t bits_at(const uint8_t *data, size_t bit) {
  uint64_t word = 0;
  memcpy(&word, data + bit / 8, sizeof word);
  return word >> bit % 8;
}

// Gives each number's count of zeros, and moves `bit` past the last prefix.
static bool read_prefixes(const BlockReader *reader, size_t count, size_t *bit, uint8_t *zeros) {
  const PrefixByte *table = reader->tables->prefixes;
  const uint8_t *data = reader->data.data;
  size_t end = 8 * reader->data.size;
  size_t at = *bit;
  size_t found = 0;
  uint32_t run = 0;
  for (; found < count; at += 8) {
    PrefixByte entry = table[bits_at(data, at) & 0xffU];
    entry.runs += run;
    memcpy(zeros + found, &entry.runs, sizeof entry.runs);
    found += entry.ones;
    run = entry.last_run + (entry.ones == 0 ? run : 0);
    if (at >= end || (run > MAX_DIGITS + 1 && found < count)) {
      return false;
    }
  }
  // The last byte may have run on into the digits.
  for (at -= run; found > count; found--) {
    at -= zeros[found - 1] + 1U;
  }
  *bit = at;
  return true;
}

// A block's columns, reordered so that the `count` that are not all zeros come first.
typedef struct CodedColumns {
  RowBytes orders[MAX_ROW_BOOST + 1];
  RowBytes is_used;
  uint8_t columns[LANES];
  uint32_t count;
} CodedColumns;

static void read_orders(const BlockReader *reader, Block shape, CodedColumns *coded) {
  uint64_t orders = bits_at(reader->data.data, 8 * reader->at);
  for (uint32_t column = 0; column < shape.columns; column++, orders >>= BLOCK_ORDER_BITS) {
    if ((orders & BLOCK_ORDER_ALL_ZEROS) != BLOCK_ORDER_ALL_ZEROS) {
      uint32_t slope = shape.slopes != NULL ? shape.slopes[column] : 0;
      for (uint32_t boost = 0; boost <= MAX_ROW_BOOST; boost++) {
        coded->orders[boost][coded->count] =
            (uint8_t)((orders & BLOCK_ORDER_ALL_ZEROS) + boost * slope / 2);
      }
      coded->is_used[coded->count] = UINT8_MAX;
      coded->columns[coded->count++] = (uint8_t)column;
    } else {
      coded->columns[shape.columns - 1 - (column - coded->count)] = (uint8_t)column;
    }
  }
}

// Returns the sum of the widths, or more bits than any block has if one is too wide.
static uint64_t add_widths(RowBytes widths) {
  const uint64_t ones = 0x0101010101010101;
  uint64_t halves[2];
  memcpy(halves, &widths, sizeof halves);
  return ((halves[0] | halves[1]) & ~(MAX_DIGITS * ones)) != 0
             ? INT64_MAX
             : (halves[0] * ones >> 56U) + (halves[1] * ones >> 56U);
}

// `keys` are indices into `table`.
static void read_row(const DigitFormat *table, const uint8_t *keys, const uint8_t *columns,
                     uint32_t count, const uint8_t *data, size_t bit, uint32_t *restrict values) {
  for (uint32_t i = 0; i < count; bit += keys[i++] % LONG_KEY) {
    values[columns[i]] = ((uint32_t)bits_at(data, bit) & table[keys[i]].mask) | table[keys[i]].lead;
  }
}

// As read_row, for a state whose digits fit in one word, as most do. If it is inlined the compiler
// runs out of registers.
__attribute__((noinline)) static void read_short_state(const DigitFormat *table,
                                                       const uint8_t *keys, const uint8_t *columns,
                                                       uint64_t word, uint32_t *values) {
#pragma GCC unroll 15
  for (uint32_t i = 0; i < STATE_COLUMNS; i++) {
    uint64_t key = keys[i];
    values[columns[i]] = ((uint32_t)word & table[key].mask) | table[key].lead;
    word >>= key % LONG_KEY;
  }
}

static bool read_digits(BlockReader *reader, Block shape, const CodedColumns *coded, size_t bit,
                        uint32_t *values) {
  const DigitFormat *table = reader->tables->digits;
  const uint8_t *data = reader->data.data;
  const uint8_t *next = reader->zeros.data;
  size_t end = 8 * reader->data.size;
  for (uint32_t row = 0; row < shape.rows; row++, next += coded->count, values += shape.columns) {
    RowBytes zeros;
    memcpy(&zeros, next, sizeof zeros);
    zeros &= coded->is_used;
    RowBytes is_long = (RowBytes)(zeros != 0); // all ones, which is -1
    RowBytes widths = coded->orders[shape.boosts != NULL ? shape.boosts[row] : 0] + zeros + is_long;
    RowBytes keys = widths | (is_long & LONG_KEY);
    uint64_t total = add_widths(widths);
    if (bit + total > end) {
      return false;
    }
    if (shape.columns == STATE_COLUMNS && total <= WORD_BITS) {
      read_short_state(table, (const uint8_t *)&keys, coded->columns, bits_at(data, bit), values);
    } else {
      read_row(table, (const uint8_t *)&keys, coded->columns, shape.columns, data, bit, values);
    }
    bit += total;
  }
  reader->at = (bit + 7) / 8;
  return true;
}

bool block_read(BlockReader *reader, Block shape, uint32_t *values) {
  if (shape.rows == 0) {
    return true;
  }
  CodedColumns coded = {0};
  read_orders(reader, shape, &coded);
  size_t count = (size_t)shape.rows * coded.count;
  size_t bit = 8 * reader->at + (size_t)BLOCK_ORDER_BITS * shape.columns;
  reader->zeros.size = 0;
  uint8_t *zeros = bytes_extend_zeroed(&reader->zeros, count + LANES);
  return bit <= 8 * reader->data.size && read_prefixes(reader, count, &bit, zeros) &&
         read_digits(reader, shape, &coded, bit, values);
}
