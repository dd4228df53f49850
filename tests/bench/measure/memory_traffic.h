// The bytes that a tick must move: each record that a kernel reads or writes, once for each item.
#ifndef JOUNCE_TESTS_BENCH_MEASURE_MEMORY_TRAFFIC_H
#define JOUNCE_TESTS_BENCH_MEASURE_MEMORY_TRAFFIC_H

#include "gpu/profiler.h"
#include "tests/bench/scenes/scene.h"

typedef struct MemoryTraffic {
  uint32_t items; // in one run of the kernel
  double device_bytes;
  double bus_bytes;
} MemoryTraffic;

// KERNEL_COUNT gives the traffic of the pass's buffer copies. A kernel that no scene runs gives
// zero.
MemoryTraffic memory_traffic_of(const BenchSim *bench, const Counters *counters, Pass pass,
                                Kernel kernel);

#endif
