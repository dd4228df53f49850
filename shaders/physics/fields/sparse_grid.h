// The sparse grids that lead from a position to the nearby fields, or the nearby pieces of a track.
//
// A grid is a hash table of cells, each four words: x, y, z and the offset of its list from the
// table, or 0 in an empty entry. A list is its length and then its runs. A run is one word: the
// number of its first item, above RUN_BITS that count its consecutive items.
#ifndef JOUNCE_SHADERS_PHYSICS_FIELDS_SPARSE_GRID_H
#define JOUNCE_SHADERS_PHYSICS_FIELDS_SPARSE_GRID_H

#include "shaders/physics/records/fields.h"
#include "shaders/physics/terrain/ground.h"

#define SPARSE_GRID_ENTRY_WORDS 4u
#define RUN_BITS 8u
#define RUN_MAX_ITEMS 16u
// A world's grid has cells of 1 << this many metres.
#define WORLD_CELL_SHIFT 5

// All that the fields of one world are read from.
STRUCT(Fields) {
#ifndef VULKAN
  const Field *table;
  const uint32_t *index;
  const uint32_t *shapes;
  const uint32_t *terrain_pool;
#endif
  FieldSet set;
  TerrainRef terrain;
};

#ifdef VULKAN
#define FIELD(from, number) field_table[number]
#define FIELD_WORD(from, of_world, at) ((of_world) ? field_index[at] : shape_pool[at])
#else
#define FIELD(from, number) (from).table[number]
#define FIELD_WORD(from, of_world, at) ((of_world) ? (from).index[at] : (from).shapes[at])
#endif

STRUCT(GridRuns) {
  uint32_t first_word;
  uint32_t count;
};

SHARED uint32_t sparse_grid_hash(Int3 cell) {
  uint32_t mixed =
      TO_UINT(cell.x) * 0x9e3779b1u + TO_UINT(cell.y) * 0x85ebca6bu + TO_UINT(cell.z) * 0xc2b2ae35u;
  return mixed ^ mixed >> 15u;
}

// The table is at most half full, so the search for an entry takes under three probes on average.
SHARED GridRuns sparse_grid_find_runs(Fields fields, bool of_world, SparseGrid grid, Int3 cell) {
  GridRuns runs = {0u, 0u};
  uint32_t entry = sparse_grid_hash(cell);
  KEEP_LOOP for (bool searching = grid.mask != 0u; searching; entry++) {
    uint32_t word = grid.first_word + (entry & grid.mask) * SPARSE_GRID_ENTRY_WORDS;
    uint32_t list = FIELD_WORD(fields, of_world, word + 3u);
    searching = list != 0u;
    if (searching && FIELD_WORD(fields, of_world, word) == TO_UINT(cell.x) &&
        FIELD_WORD(fields, of_world, word + 1u) == TO_UINT(cell.y) &&
        FIELD_WORD(fields, of_world, word + 2u) == TO_UINT(cell.z)) {
      runs.first_word = grid.first_word + list + 1u;
      runs.count = FIELD_WORD(fields, of_world, grid.first_word + list);
      searching = false;
    }
  }
  return runs;
}

// The fields that may reach a position: those that are not in the grid, those of its cell, and the
// terrain's.
STRUCT(FieldCandidates) {
  GridRuns near;
  uint32_t count;
};

SHARED FieldCandidates field_candidates_at(Fields fields, Position position) {
  Int3 cell = {position.cell.x >> WORLD_CELL_SHIFT, position.cell.y >> WORLD_CELL_SHIFT,
               position.cell.z >> WORLD_CELL_SHIFT};
  GridRuns near = sparse_grid_find_runs(fields, true, fields.set.grid, cell);
  FieldCandidates candidates = {near, (fields.set.terrain != FIELD_NONE ? 1u : 0u) +
                                          fields.set.wide_count + near.count};
  return candidates;
}

// Returns the index in the field table of the candidate `number`.
SHARED uint32_t candidate_field(Fields fields, FieldCandidates candidates, uint32_t number) {
  uint32_t listed = fields.set.wide_count + candidates.near.count;
  if (number == listed) {
    return fields.set.terrain;
  }
  uint32_t word = number < fields.set.wide_count
                      ? fields.set.wide_word + number
                      : candidates.near.first_word + number - fields.set.wide_count;
  return FIELD_WORD(fields, true, word) >> RUN_BITS;
}

#endif
