// Runs a scene on Jolt Physics, through the program jounce-peer-jolt in the same folder as this
// one.
#ifndef JOUNCE_TESTS_BENCH_MEASURE_JOLT_RUNNER_H
#define JOUNCE_TESTS_BENCH_MEASURE_JOLT_RUNNER_H

#include "common/base/samples.h"
#include "tests/bench/jolt/pipe_format.h"
#include "tests/bench/measure/solver_error.h"

typedef struct JoltRunner {
  const char *name; // the value of --peer; NULL if it was not given
  FILE *scene_file;
  JoltResult result;
  Percentiles tick_ms;
  SolverError error;
} JoltRunner;

bool jolt_runner_supports(const BenchScene *scene);

// Writes the scene to a temporary file. The scene must not have ticked yet.
bool jolt_runner_write_scene(JoltRunner *jolt, const BenchScene *scene, BenchSim *bench,
                             Status *status);
// Also fails if Jolt lost bodies or contacts. `start` has the poses before the first tick.
bool jolt_runner_run(JoltRunner *jolt, const BenchScene *scene, const BenchSim *bench,
                     const BenchPose *start, Status *status);
// Gives no ratio if Jolt's stack has fallen.
void jolt_runner_print(const JoltRunner *jolt, Percentiles our_ms);

#endif
