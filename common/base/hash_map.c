#include "common/base/hash_map.h"

#include <stdlib.h>

#include "common/base/memory.h"

// Returns the key's entry, or the empty entry where the key would go.
static HashMapEntry *probe(const HashMap *map, uint64_t key) {
  uint32_t index = hash_map_home_index(map, key);
  while (map->entries[index].key != key && map->entries[index].key != 0) {
    index = (index + 1) & (map->capacity - 1);
  }
  return &map->entries[index];
}

uint32_t hash_map_get(const HashMap *map, uint64_t key) {
  const HashMapEntry *entry = map->capacity > 0 ? probe(map, key) : NULL;
  return entry != NULL && entry->key != 0 ? entry->value : HASH_MAP_NONE;
}

static void grow(HashMap *map) {
  HashMap old = *map;
  map->capacity = old.capacity > 0 ? 2 * old.capacity : 8;
  map->entries = memory_zeroed(map->capacity, sizeof *map->entries);
  for (uint32_t i = 0; i < old.capacity; i++) {
    if (old.entries[i].key != 0) {
      *probe(map, old.entries[i].key) = old.entries[i];
    }
  }
  free(old.entries);
}

void hash_map_put(HashMap *map, uint64_t key, uint32_t value) {
  if (2 * map->count >= map->capacity) {
    grow(map);
  }
  HashMapEntry *entry = probe(map, key);
  map->count += entry->key == 0;
  *entry = (HashMapEntry){key, value};
}

void hash_map_remove(HashMap *map, uint64_t key) {
  HashMapEntry *found = map->capacity > 0 ? probe(map, key) : NULL;
  if (found == NULL || found->key == 0) {
    return;
  }
  // Backward-shift deletion: later entries of the run move back into the hole, unless that would
  // put them before their home index.
  uint32_t mask = map->capacity - 1;
  uint32_t hole = (uint32_t)(found - map->entries);
  for (uint32_t index = (hole + 1) & mask; map->entries[index].key != 0;
       index = (index + 1) & mask) {
    if (((index - hash_map_home_index(map, map->entries[index].key)) & mask) >=
        ((index - hole) & mask)) {
      map->entries[hole] = map->entries[index];
      hole = index;
    }
  }
  map->entries[hole].key = 0;
  map->count--;
}

void hash_map_free(HashMap *map) {
  free(map->entries);
  *map = (HashMap){0};
}
