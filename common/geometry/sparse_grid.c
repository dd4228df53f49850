#include "common/geometry/sparse_grid.h"

#include <stdlib.h>

static int compare_placements(const void *left, const void *right) {
  const SparseGridPlacement *a = left;
  const SparseGridPlacement *b = right;
  int by_cell = memcmp(&a->cell, &b->cell, sizeof a->cell);
  if (by_cell != 0) {
    return by_cell;
  }
  return a->group != b->group ? (a->group > b->group) - (a->group < b->group)
                              : (a->item > b->item) - (a->item < b->item);
}

static bool starts_cell(const SparseGridPlacement *placements, size_t at) {
  return at == 0 || memcmp(&placements[at].cell, &placements[at - 1].cell, sizeof(Int3)) != 0;
}

uint32_t sparse_grid_write(SparseGridPlacement *placements, size_t count, Bytes *words) {
  if (count == 0) {
    return 0;
  }
  qsort(placements, count, sizeof *placements, compare_placements);
  uint32_t cells = 0;
  for (size_t i = 0; i < count; i++) {
    cells += starts_cell(placements, i);
  }
  uint32_t entries = 2;
  while (entries < 2 * cells) {
    entries *= 2;
  }
  uint32_t *table =
      memory_zeroed((size_t)entries * SPARSE_GRID_ENTRY_WORDS + cells + count, sizeof *table);
  uint32_t end = entries * SPARSE_GRID_ENTRY_WORDS;
  uint32_t list = 0;
  for (size_t i = 0; i < count; i++) {
    const SparseGridPlacement *placement = &placements[i];
    if (starts_cell(placements, i)) {
      uint32_t *entry = NULL;
      for (uint32_t at = sparse_grid_hash(placement->cell); entry == NULL || entry[3] != 0; at++) {
        entry = table + (size_t)(at & (entries - 1)) * SPARSE_GRID_ENTRY_WORDS;
      }
      memcpy(entry, &placement->cell, sizeof placement->cell);
      entry[3] = list = end++;
    } else if (placement[-1].group == placement->group &&
               placement[-1].item + 1 == placement->item &&
               table[end - 1] % (1U << RUN_BITS) < RUN_MAX_ITEMS) {
      table[end - 1]++;
      continue;
    }
    table[end++] = placement->item << RUN_BITS | 1;
    table[list]++;
  }
  bytes_append(words, table, end * sizeof *table);
  free(table);
  return entries - 1;
}

uint32_t sparse_grid_max_runs(const uint32_t *grid, uint32_t mask) {
  uint32_t most = 0;
  for (size_t entry = 0; mask != 0 && entry <= mask; entry++) {
    uint32_t list = grid[entry * SPARSE_GRID_ENTRY_WORDS + 3];
    most = list != 0 && grid[list] > most ? grid[list] : most;
  }
  return most;
}
