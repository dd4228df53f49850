// Measures the bits and the time of the snapshots for simulated players of a scene, with no
// network.
#ifndef JOUNCE_TESTS_BENCH_MEASURE_SNAPSHOT_COST_H
#define JOUNCE_TESTS_BENCH_MEASURE_SNAPSHOT_COST_H

#include "tests/bench/scenes/scene.h"

typedef struct SnapshotCost SnapshotCost;

// Each player follows one of the scene's bodies, with the default settings.
SnapshotCost *snapshot_cost_create(const BenchSim *bench, uint32_t players);
// Builds the snapshots that are due. They enter the figures only if `is_measured`.
void snapshot_cost_add_frame(SnapshotCost *cost, const Frame *frame, bool is_measured);
void snapshot_cost_print(const SnapshotCost *cost);
// Accepts NULL.
void snapshot_cost_destroy(SnapshotCost *cost);

#endif
