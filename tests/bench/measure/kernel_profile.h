// Prints each kernel's time on the device, beside the lower bound that the device's peak rates
// allow.
#ifndef JOUNCE_TESTS_BENCH_MEASURE_KERNEL_PROFILE_H
#define JOUNCE_TESTS_BENCH_MEASURE_KERNEL_PROFILE_H

#include "tests/bench/scenes/scene.h"

// Runs more ticks, and prints a line for each kernel of each pass.
bool kernel_profile_run(const BenchScene *scene, BenchSim *bench, Status *status);

#endif
