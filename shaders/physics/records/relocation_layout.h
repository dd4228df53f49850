// What the host tells the device when it has compacted the terrain pool or the shape pool.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_RELOCATION_LAYOUT_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_RELOCATION_LAYOUT_H

#include "shaders/physics/math/prelude.h"

#define RELOCATION_MAX_MOVES 32u
#define RELOCATION_GROUP 64u
// A move between ranges that overlap is copied in pieces of this many words.
#define RELOCATION_PIECE_WORDS (1u << 20)

// Words of a pool that go to a lower address. The two ranges may overlap.
STRUCT(PoolMove) {
  uint32_t from;
  uint32_t to;
  uint32_t words;
};

// The moves happen one after another.
STRUCT(Relocation) {
  uint32_t count;
  PoolMove moves[RELOCATION_MAX_MOVES];
};

// Words of the terrain pool, each of which is the address of a tile.
STRUCT(TileTable) {
  uint32_t first_word;
  uint32_t tiles;
};

// Where a word is after the move.
SHARED uint32_t move_address(PoolMove move, uint32_t word) {
  return word - move.from < move.words ? word - move.from + move.to : word;
}

#endif
