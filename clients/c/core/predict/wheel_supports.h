// What wheels and hover engines stand on: rough terrain, levels, and solid fields.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_WHEEL_SUPPORTS_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_WHEEL_SUPPORTS_H

#include "clients/c/core/predict/surroundings.h"
#include "shaders/physics/collision/wheel_contact.h"
#include "shaders/physics/controllers/controller.h"
#include "shaders/physics/controllers/vehicle_scratch.h"
#include "shaders/physics/levels/level.h"
#include "shaders/physics/levels/level_materials.h"

static inline Level static_level_around(const StaticLevel *placed, Position center) {
  Level level = level_seen_from(placed->center, placed->orientation, placed->grid, center);
  level.shapes = placed->words;
  return level;
}

// As shaders/kernels/narrowphase/resolve_surfaces.comp. `point` is in the level's axes.
static inline Material static_level_material(const StaticLevel *placed, Level level, Vec3 point,
                                             float reach) {
  return material_or(level_material(level, level_material_at(level, point, reach)),
                     placed->friction, placed->restitution);
}

// As the narrow phase: fills the contact keys of each wheel. A level's index in a key is its index
// in the surroundings. Returns whether any wheel has found a level or a field.
bool supports_find(const VehicleModel *model, const VehicleState *state, const Surroundings *around,
                   WheelContactKeys *keys);

// `body` is the vehicle at the start of the tick. For a wheel on the terrain, `road.exists` is
// false.
WheelSupport support_of(WheelModel wheel, WheelContactKeys keys, BodyState body,
                        const Surroundings *around, float elapsed);

// Adds the floors and walls of the levels around a hover car to its field samples.
void supports_sample_levels(const VehicleModel *model, BodyState body, const Surroundings *around,
                            HoverSamples *samples);

#endif
