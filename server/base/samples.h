// Percentiles of measurements.
#ifndef JOUNCE_BASE_SAMPLES_H
#define JOUNCE_BASE_SAMPLES_H

#include <stddef.h>

typedef struct Spread {
  double median;
  double p99;
  double max;
} Spread;

// Uses the nearest-rank method, and gives zeros if there are no values. Sorts `values` in place.
Spread samples_spread(double *values, size_t count);

#endif
