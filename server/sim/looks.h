// The looks of a world: one numbered, reference-counted entry for each vehicle model, or shape and
// size, that any of its bodies has.
#ifndef JOUNCE_SIM_LOOKS_H
#define JOUNCE_SIM_LOOKS_H

#include "common/base/hash_map.h"
#include "server/sim/assets/shape_def.h"

typedef struct Look {
  uint32_t number;
  uint32_t users;
  uint64_t digest;
  BodyProperties properties; // Those of the first body that had the look.
  Collider *collider;        // The look holds a reference. NULL unless it is a mesh.
  uint32_t model;
} Look;

// Zero-initialized, it is empty.
typedef struct WorldLooks {
  Look *all;
  uint32_t count;
  uint32_t capacity;
  uint32_t last_number;
  HashMap indices; // From a look's number to its index in `all`.
  HashMap numbers; // From a look's digest to its number.
} WorldLooks;

// Finds or adds a look, takes a reference to it and returns its number.
uint32_t looks_acquire(WorldLooks *looks, const BodyProperties *properties, Collider *collider,
                       uint32_t model);
void looks_release(Sim *sim, WorldLooks *looks, uint32_t number);
// NULL if no body has that look.
const Look *looks_find(const WorldLooks *looks, uint32_t number);
// Every look must have been released.
void looks_deinit(WorldLooks *looks);

#endif
