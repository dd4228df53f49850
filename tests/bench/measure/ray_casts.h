// Times queries among the bodies of a scene, through the handlers of their requests.
#ifndef JOUNCE_TESTS_BENCH_MEASURE_RAY_CASTS_H
#define JOUNCE_TESTS_BENCH_MEASURE_RAY_CASTS_H

#include "tests/bench/scenes/scene.h"

// Runs more ticks, with a Cast of `count` rays after each, and prints a line for each kind of ray.
bool ray_casts_run(const BenchScene *scene, BenchSim *bench, uint32_t count, Status *status);

#endif
