// Voxelization, timed by itself or run beside another scene's ticks.
#ifndef JOUNCE_TESTS_BENCH_MESHES_H
#define JOUNCE_TESTS_BENCH_MESHES_H

#include "server/sim/sim.h"

// The scene `voxelize`: a torus of about `triangles` at resolution 64, from order to shape.
bool meshes_run(uint32_t triangles, SimConfig *config, bool json, Status *status);

// Orders that torus, at 100,000 triangles, `rate` times a second.
typedef struct Feeder Feeder;

Feeder *feeder_create(const Sim *sim, uint32_t rate, Status *status);
// Sleeps until a time of the monotonic clock, then places an order if one is due.
void feeder_wait(Feeder *feeder, uint64_t until_ns);
// Returns how many shapes it ordered after its warm-up.
uint32_t feeder_destroy(Feeder *feeder);

#endif
