// A simulation on the real device with one world of built-in cars. Any failure fails the test.
#ifndef JOUNCE_TESTS_SUPPORT_RIG_H
#define JOUNCE_TESTS_SUPPORT_RIG_H

#include "server/sim/body.h"
#include "tests/support/land.h"

typedef struct Rig {
  Sim *sim;
  World *world;
  VehicleModel car;
} Rig;

Sim *rig_create_sim(Gatherer gatherer);
Sim *rig_create_sim_for(Gatherer gatherer, uint32_t max_bodies);
Rig rig_create(Sim *sim, const Land *land, Point gravity);
void rig_destroy(Rig *rig);

// The car meets no other body.
uint64_t rig_spawn(Rig *rig, Motion motion);
void rig_step(Rig *rig, uint32_t ticks);
BodyReadback rig_inspect(Rig *rig, uint64_t id);

#endif
