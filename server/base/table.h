// A hash table from 64-bit keys other than 0 to 32-bit values. Zeros are an empty one.
#ifndef JOUNCE_BASE_TABLE_H
#define JOUNCE_BASE_TABLE_H

#include <stddef.h>
#include <stdint.h>

#define TABLE_NONE UINT32_MAX

typedef struct __attribute__((packed, aligned(4))) TableEntry {
  uint64_t key; // 0 where free
  uint32_t value;
} TableEntry;

typedef struct Table {
  TableEntry *entries;
  uint32_t size; // 0 or a power of two
  uint32_t count;
} Table;

static inline uint64_t table_mix(uint64_t key) {
  key *= 0x9e3779b97f4a7c15ULL;
  return key ^ key >> 32U;
}

static inline uint32_t table_home(const Table *table, uint64_t key) {
  return (uint32_t)(table_mix(key) >> 32U) & (table->size - 1);
}

static inline void table_prefetch(const Table *table, uint64_t key) {
  __builtin_prefetch(table->size > 0 ? &table->entries[table_home(table, key)] : NULL);
}

// TABLE_NONE if the key is absent.
uint32_t table_get(const Table *table, uint64_t key);
void table_put(Table *table, uint64_t key, uint32_t value);
// The key may be absent.
void table_remove(Table *table, uint64_t key);
void table_free(Table *table);

#endif
