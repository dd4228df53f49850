#include "base/table.h"

#include <stdlib.h>

#include "base/memory.h"

// Returns the key's entry, or the empty entry where the key would go.
static TableEntry *probe(const Table *map, uint64_t key) {
  uint32_t index = table_home(map, key);
  while (map->entries[index].key != key && map->entries[index].key != 0) {
    index = (index + 1) & (map->size - 1);
  }
  return &map->entries[index];
}

uint32_t table_get(const Table *map, uint64_t key) {
  const TableEntry *entry = map->size > 0 ? probe(map, key) : NULL;
  return entry != NULL && entry->key != 0 ? entry->value : TABLE_NONE;
}

static void grow(Table *map) {
  Table old = *map;
  map->size = old.size > 0 ? 2 * old.size : 8;
  map->entries = memory_zeroed(map->size, sizeof *map->entries);
  for (uint32_t i = 0; i < old.size; i++) {
    if (old.entries[i].key != 0) {
      *probe(map, old.entries[i].key) = old.entries[i];
    }
  }
  free(old.entries);
}

void table_put(Table *map, uint64_t key, uint32_t value) {
  if (2 * map->count >= map->size) {
    grow(map);
  }
  TableEntry *entry = probe(map, key);
  map->count += entry->key == 0;
  *entry = (TableEntry){key, value};
}

void table_remove(Table *map, uint64_t key) {
  TableEntry *found = map->size > 0 ? probe(map, key) : NULL;
  if (found == NULL || found->key == 0) {
    return;
  }
  // Backward-shift deletion: later entries of the run move back into the hole, unless that would
  // put them before their home index.
  uint32_t mask = map->size - 1;
  uint32_t hole = (uint32_t)(found - map->entries);
  for (uint32_t index = (hole + 1) & mask; map->entries[index].key != 0; index = (index + 1) & mask) {
    if (((index - table_home(map, map->entries[index].key)) & mask) >= ((index - hole) & mask)) {
      map->entries[hole] = map->entries[index];
      hole = index;
    }
  }
  map->entries[hole].key = 0;
  map->count--;
}

void table_free(Table *map) {
  free(map->entries);
  *map = (Table){0};
}
