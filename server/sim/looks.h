// What a world's bodies are: one numbered entry for each model, or shape and size, that any has.
#ifndef JOUNCE_SIM_LOOKS_H
#define JOUNCE_SIM_LOOKS_H

#include "base/table.h"
#include "sim/form.h"

typedef struct Look {
  uint32_t number;
  uint32_t users;
  uint64_t digest;
  Solid solid;        // of the first body that had it
  Collider *collider; // held; NULL unless it is a mesh
  uint32_t model;
} Look;

// Zeros are none.
typedef struct Looks {
  Look *all;
  uint32_t count;
  uint32_t room;
  uint32_t last_number;
  Table places;  // by number
  Table numbers; // by digest
} Looks;

// Returns its number.
uint32_t looks_hold(Looks *looks, const Solid *solid, Collider *collider, uint32_t model);
void looks_release(Sim *sim, Looks *looks, uint32_t number);
// NULL if no body has it.
const Look *looks_find(const Looks *looks, uint32_t number);
// All must have been released.
void looks_deinit(Looks *looks);

#endif
