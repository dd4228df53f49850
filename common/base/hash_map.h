// A hash map from non-zero 64-bit keys to 32-bit values, with open addressing and linear probing. A
// zeroed one is empty.
#ifndef JOUNCE_COMMON_BASE_HASH_MAP_H
#define JOUNCE_COMMON_BASE_HASH_MAP_H

#include <stddef.h>
#include <stdint.h>

#define HASH_MAP_NONE UINT32_MAX

typedef struct __attribute__((packed, aligned(4))) HashMapEntry {
  uint64_t key; // 0 in an empty entry
  uint32_t value;
} HashMapEntry;

typedef struct HashMap {
  HashMapEntry *entries;
  uint32_t capacity; // 0 or a power of two
  uint32_t count;
} HashMap;

static inline uint64_t hash_mix(uint64_t key) {
  key *= 0x9e3779b97f4a7c15ULL;
  return key ^ key >> 32U;
}

static inline uint32_t hash_map_home_index(const HashMap *map, uint64_t key) {
  return (uint32_t)(hash_mix(key) >> 32U) & (map->capacity - 1);
}

static inline void hash_map_prefetch(const HashMap *map, uint64_t key) {
  __builtin_prefetch(map->capacity > 0 ? &map->entries[hash_map_home_index(map, key)] : NULL);
}

// Returns HASH_MAP_NONE if the key is absent.
uint32_t hash_map_get(const HashMap *map, uint64_t key);
void hash_map_put(HashMap *map, uint64_t key, uint32_t value);
// The key may be absent.
void hash_map_remove(HashMap *map, uint64_t key);
void hash_map_free(HashMap *map);

#endif
