// The monotonic clock.
#ifndef JOUNCE_PLATFORM_CLOCK_H
#define JOUNCE_PLATFORM_CLOCK_H

#include <stdint.h>
#include <time.h>

#include "common/base/time_units.h"

static inline uint64_t clock_now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

#endif
