// How far a scene ends from where rigid bodies on rigid joints would be. It is computed from poses
// alone, so both engines are measured by the same code.
#ifndef JOUNCE_TESTS_BENCH_MEASURE_SOLVER_ERROR_H
#define JOUNCE_TESTS_BENCH_MEASURE_SOLVER_ERROR_H

#include "tests/bench/scenes/scene.h"

typedef struct BenchPose {
  Point center; // of mass
  Quat orientation;
} BenchPose;

typedef struct SolverError {
  ErrorKind kind;
  // The most that a body has sunk, or the widest gap between the two anchors of a joint.
  double metres;
  uint32_t fallen; // cubes that are half an edge to the side of their start, or a whole edge below
} SolverError;

// The pose of each body of a scene that has one world, or NULL on failure. The caller frees them.
BenchPose *solver_error_read_poses(const BenchSim *bench, Status *status);
SolverError solver_error_measure(ErrorKind kind, const BenchSim *bench, const BenchPose *start,
                                 const BenchPose *end);

// Prints the end of a line that gives a time, with its newline.
void solver_error_end_line(const SolverError *error);
// Prints members of the line that json_begin opened, with `prefix` before each name.
void solver_error_print_json(const SolverError *error, const char *prefix);

#endif
