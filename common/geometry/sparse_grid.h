// Builds the sparse grids of shaders/physics/fields/sparse_grid.h.
#ifndef JOUNCE_COMMON_GEOMETRY_SPARSE_GRID_H
#define JOUNCE_COMMON_GEOMETRY_SPARSE_GRID_H

#include "common/base/memory.h"
#include "shaders/physics/fields/sparse_grid.h"

// Says that an item overlaps a cell.
typedef struct SparseGridPlacement {
  Int3 cell;
  uint32_t group; // a cell lists the groups in rising order; a run never spans two
  uint32_t item;
} SparseGridPlacement;

// Sorts `placements`, and appends the grid's words. Returns the mask of its hash table.
uint32_t sparse_grid_write(SparseGridPlacement *placements, size_t count, Bytes *words);
// The most runs in any one cell of a grid from sparse_grid_write.
uint32_t sparse_grid_max_runs(const uint32_t *grid, uint32_t mask);

#endif
