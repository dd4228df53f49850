// Percentiles of measurements.
#ifndef JOUNCE_COMMON_BASE_SAMPLES_H
#define JOUNCE_COMMON_BASE_SAMPLES_H

#include <stddef.h>

typedef struct Percentiles {
  double median;
  double p99;
  double max;
} Percentiles;

// Uses the nearest-rank method, and gives zeros if there are no values. Sorts `values` in place.
Percentiles samples_compute_percentiles(double *values, size_t count);

#endif
