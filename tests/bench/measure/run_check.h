// Checks a scene's state after its ticks. A run whose bodies fell through the ground, or whose
// pairs were dropped, does not count.
#ifndef JOUNCE_TESTS_BENCH_MEASURE_RUN_CHECK_H
#define JOUNCE_TESTS_BENCH_MEASURE_RUN_CHECK_H

#include "tests/bench/scenes/scene.h"

typedef struct RunCheck {
  double mean_speed;
  uint32_t touching; // pairs, those with the terrain included
  uint32_t below_ground;
  uint32_t distant;
  uint32_t lost; // non-finite or out of bounds; a tick that loses one ends the run
  uint64_t dropped;
} RunCheck;

// Reads back every body of the scene, which must all be alive. `touching_pairs` is from the last
// tick.
bool run_check_read(const BenchSim *bench, uint32_t touching_pairs, RunCheck *check,
                    Status *status);
// Fails unless the run counts.
bool run_check_verify(const RunCheck *check, Status *status);

void run_check_print(const RunCheck *check);
// Prints the last members of the line that json_begin opened, and closes it.
void run_check_end_json(const RunCheck *check);

#endif
