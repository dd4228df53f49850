// A token bucket for rate limits. The caller supplies the time. A zeroed bucket is full.
#ifndef JOUNCE_BASE_BUCKET_H
#define JOUNCE_BASE_BUCKET_H

#include <math.h>
#include <stdbool.h>

#include "base/clock.h"

typedef struct Bucket {
  double spent;
  uint64_t filled_ns;
} Bucket;

// Refills the bucket and returns the tokens available. The caller adds what it uses to `spent`.
static inline double bucket_fill(Bucket *bucket, double per_second, double size, uint64_t now_ns) {
  double earned = per_second * (double)(now_ns - bucket->filled_ns) / NS_PER_SECOND;
  *bucket = (Bucket){fmax(bucket->spent - earned, 0), now_ns};
  return size - bucket->spent;
}

static inline bool bucket_take_one(Bucket *bucket, double per_second, double size,
                                   uint64_t now_ns) {
  bool has_one = bucket_fill(bucket, per_second, size, now_ns) >= 1;
  bucket->spent += has_one;
  return has_one;
}

#endif
