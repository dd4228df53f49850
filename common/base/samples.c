#include "common/base/samples.h"

#include <stdlib.h>

static int compare_doubles(const void *left, const void *right) {
  double a = *(const double *)left;
  double b = *(const double *)right;
  return (a > b) - (a < b);
}

Percentiles samples_compute_percentiles(double *values, size_t count) {
  if (count == 0) {
    return (Percentiles){0};
  }
  qsort(values, count, sizeof *values, compare_doubles);
  return (Percentiles){.median = values[(count - 1) / 2],
                       .p99 = values[(99 * count - 1) / 100],
                       .max = values[count - 1]};
}
