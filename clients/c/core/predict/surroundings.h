// What a vehicle's tick reads of its world, in the forms that the model takes.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_SURROUNDINGS_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_SURROUNDINGS_H

#include "shaders/physics/fields/sparse_grid.h"

// A static body whose shape is a level.
typedef struct StaticLevel {
  const uint32_t *words;
  SdfRef grid;
  Position center;
  Quat orientation;
  float friction;
  float restitution;
  uint32_t filter_bits;
} StaticLevel;

// It owns none of the arrays that it points to.
typedef struct Surroundings {
  Vec3 gravity;
  float tick_seconds;
  uint32_t substeps;
  Fields fields; // with the terrain
  const StaticLevel *levels;
  uint32_t level_count;
} Surroundings;

static inline Ground surroundings_ground(const Surroundings *around, Position center) {
  Ground ground = ground_around(around->fields.terrain, center);
  ground.terrain_pool = around->fields.terrain_pool;
  return ground;
}

#endif
