// A hash map from non-zero 64-bit keys to 32-bit values, with open addressing and linear probing. A
// zeroed one is empty.
#ifndef JOUNCE_BASE_TABLE_H
#define JOUNCE_BASE_TABLE_H

#include <stddef.h>
#include <stdint.h>

#define TABLE_NONE UINT32_MAX

typedef struct __attribute__((packed, aligned(4))) TableEntry {
  uint64_t key; // 0 in an empty entry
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

static inline uint32_t table_home(const Table *map, uint64_t key) {
  return (uint32_t)(table_mix(key) >> 32U) & (map->size - 1);
}

static inline void table_prefetch(const Table *map, uint64_t key) {
  __builtin_prefetch(map->size > 0 ? &map->entries[table_home(map, key)] : NULL);
}

// Returns HASH_MAP_NONE if the key is absent.
uint32_t table_get(const Table *map, uint64_t key);
void table_put(Table *map, uint64_t key, uint32_t value);
// The key may be absent.
void table_remove(Table *map, uint64_t key);
void table_free(Table *map);

#endif
