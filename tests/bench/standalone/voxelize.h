// Voxelization, timed by itself or run beside another scene's ticks.
#ifndef JOUNCE_TESTS_BENCH_STANDALONE_VOXELIZE_H
#define JOUNCE_TESTS_BENCH_STANDALONE_VOXELIZE_H

#include "server/sim/sim.h"

// The scene `voxelize`: times the cooking of a torus of about `triangles` at resolution 64.
bool voxelize_run(uint32_t triangles, SimConfig *config, bool json, Status *status);

// A background load that cooks that torus, at 100,000 triangles, `rate` times a second.
typedef struct CookingLoad CookingLoad;

CookingLoad *cooking_load_create(const Sim *sim, uint32_t rate, Status *status);
// Sleeps until a time of the monotonic clock, then submits a job if one is due.
void cooking_load_wait(CookingLoad *load, uint64_t until_ns);
// Returns how many jobs were submitted after the warm-up.
uint32_t cooking_load_destroy(CookingLoad *load);

#endif
