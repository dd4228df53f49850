#include "base/table.h"

#include <stdlib.h>

#include "base/memory.h"

// The key's entry, or the free one where it would go.
static TableEntry *probe(const Table *table, uint64_t key) {
  uint32_t at = table_home(table, key);
  while (table->entries[at].key != key && table->entries[at].key != 0) {
    at = (at + 1) & (table->size - 1);
  }
  return &table->entries[at];
}

uint32_t table_get(const Table *table, uint64_t key) {
  const TableEntry *entry = table->size > 0 ? probe(table, key) : NULL;
  return entry != NULL && entry->key != 0 ? entry->value : TABLE_NONE;
}

static void grow(Table *table) {
  Table old = *table;
  table->size = old.size > 0 ? 2 * old.size : 8;
  table->entries = memory_zeroed(table->size, sizeof *table->entries);
  for (uint32_t i = 0; i < old.size; i++) {
    if (old.entries[i].key != 0) {
      *probe(table, old.entries[i].key) = old.entries[i];
    }
  }
  free(old.entries);
}

void table_put(Table *table, uint64_t key, uint32_t value) {
  if (2 * table->count >= table->size) {
    grow(table);
  }
  TableEntry *entry = probe(table, key);
  table->count += entry->key == 0;
  *entry = (TableEntry){key, value};
}

void table_remove(Table *table, uint64_t key) {
  TableEntry *found = table->size > 0 ? probe(table, key) : NULL;
  if (found == NULL || found->key == 0) {
    return;
  }
  // Later entries of the run move back over the hole, unless that would put them before their home.
  uint32_t mask = table->size - 1;
  uint32_t hole = (uint32_t)(found - table->entries);
  for (uint32_t at = (hole + 1) & mask; table->entries[at].key != 0; at = (at + 1) & mask) {
    if (((at - table_home(table, table->entries[at].key)) & mask) >= ((at - hole) & mask)) {
      table->entries[hole] = table->entries[at];
      hole = at;
    }
  }
  table->entries[hole].key = 0;
  table->count--;
}

void table_free(Table *table) {
  free(table->entries);
  *table = (Table){0};
}
