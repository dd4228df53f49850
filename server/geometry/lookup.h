// Builds the sparse grids of shaders/field/lookup.h.
#ifndef JOUNCE_GEOMETRY_LOOKUP_H
#define JOUNCE_GEOMETRY_LOOKUP_H

#include "base/memory.h"
#include "shaders/field/lookup.h"

// An item that reaches into a cell.
typedef struct Placing {
  Int3 cell;
  uint32_t group; // a cell lists the groups in rising order; a run never spans two
  uint32_t item;
} Placing;

// Sorts `placings`, and appends the grid's words. Returns its mask.
uint32_t lookup_write(Placing *placings, size_t count, Bytes *words);
// The length of the longest list of a grid that was written so.
uint32_t lookup_most_runs(const uint32_t *grid, uint32_t mask);

#endif
