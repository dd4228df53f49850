// A simulation on the real device with one world of built-in cars. Any failure fails the test.
#ifndef JOUNCE_TESTS_SUPPORT_CAR_WORLD_H
#define JOUNCE_TESTS_SUPPORT_CAR_WORLD_H

#include "server/sim/body.h"
#include "tests/support/test_terrain.h"

typedef struct CarWorld {
  Sim *sim;
  World *world;
  VehicleModel car;
} CarWorld;

Sim *test_sim_create(Gatherer gatherer);
Sim *test_sim_create_with_capacity(Gatherer gatherer, uint32_t max_bodies);
CarWorld car_world_create(Sim *sim, const TestTerrain *terrain, Point gravity);
void car_world_destroy(CarWorld *fixture);

// The car collides with no other body.
uint64_t car_world_spawn(CarWorld *fixture, Motion motion);
void car_world_step(CarWorld *fixture, uint32_t ticks);
BodyReadback car_world_read_back(CarWorld *fixture, uint64_t id);

#endif
