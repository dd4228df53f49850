// What wheels and hover engines stand on: rough terrain, levels, and solid fields.
#ifndef JOUNCE_PREDICT_SUPPORTS_H
#define JOUNCE_PREDICT_SUPPORTS_H

#include "predict/surroundings.h"
#include "shaders/collide/footing.h"
#include "shaders/field/hover.h"
#include "shaders/level/level.h"

static inline Level placed_level_around(const PlacedLevel *placed, Position center) {
  Level level = level_seen_from(placed->center, placed->orientation, placed->grid, center);
  level.shapes = placed->words;
  return level;
}

// As the narrow phase: fills the contact keys of each wheel. A level's index in a key is its index
// in the surroundings. Returns whether any wheel has found a level or a field.
bool supports_find(const VehicleModel *model, const VehicleState *state, const Surroundings *around,
                   FootingKeys *keys);

// The level or field under a wheel, part of the way through a tick.
typedef struct Support {
  Surface road; // relative to the centre of mass at the start of the tick
  Rigid body;
  float friction;
} Support;

// `body` is the vehicle at the start of the tick. For a wheel on the terrain, `road.exists` is
// false.
Support support_of(WheelModel wheel, FootingKeys keys, Body body, const Surroundings *around,
                   float elapsed);

// Adds the floors and walls of the levels around a hover car to its field samples.
void supports_feel_levels(const VehicleModel *model, Body body, const Surroundings *around,
                          Felt *samples);

#endif
