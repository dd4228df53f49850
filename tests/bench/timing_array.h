// Measured times, whose count is not known in advance.
#ifndef JOUNCE_TESTS_BENCH_TIMING_ARRAY_H
#define JOUNCE_TESTS_BENCH_TIMING_ARRAY_H

#include "common/base/array.h"
#include "common/base/samples.h"

typedef ARRAY(double) TimingArray;

// Sorts the times.
static inline Percentiles percentiles_of(const TimingArray *times) {
  return samples_compute_percentiles(times->items, times->count);
}

#endif
