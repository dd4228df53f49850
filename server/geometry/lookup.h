// Builds the sparse grids of shaders/field/lookup.h.
#ifndef JOUNCE_GEOMETRY_LOOKUP_H
#define JOUNCE_GEOMETRY_LOOKUP_H

#include "base/memory.h"
#include "shaders/field/lookup.h"

// Says that an item overlaps a cell.
typedef struct Placing {
  Int3 cell;
  uint32_t group; // a cell lists the groups in rising order; a run never spans two
  uint32_t item;
} Placing;

// Sorts `placements`, and appends the grid's words. Returns the mask of its hash table.
uint32_t lookup_write(Placing *placements, size_t count, Bytes *words);
// The most runs in any one cell of a grid from sparse_grid_write.
uint32_t lookup_most_runs(const uint32_t *grid, uint32_t mask);

#endif
