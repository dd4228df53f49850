// What several files of this suite share.
#ifndef JOUNCE_TESTS_PHYSICS_VEHICLES_VEHICLES_H
#define JOUNCE_TESTS_PHYSICS_VEHICLES_VEHICLES_H

#include "tests/support/scene.h"

#define ON_ITS_ROOF rotation_about(VEC_Z, 180)

// Stands the built-in car on the terrain at x and z. Further members of SceneBodyDef may follow.
#define stand_car(world, x, ...) stand_car_at(world, x, __VA_ARGS__, )
#define stand_car_at(world, x, z, ...)                                                             \
  scene_car(world, vec(x, 0, z), .on_ground = true, __VA_ARGS__)

static inline SceneWorld *flat_world(double width, double length, double cell_size) {
  return scene_world(.terrain = scene_terrain(width, length, cell_size));
}

static inline double total_wheel_load(SceneState state) {
  double load = 0;
  for (size_t i = 0; i < state.vehicle->n_wheels; i++) {
    load += state.vehicle->wheels[i]->load;
  }
  return load;
}

#endif
