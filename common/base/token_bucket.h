// A token bucket for rate limits. The caller supplies the time. A zeroed bucket is full.
#ifndef JOUNCE_COMMON_BASE_TOKEN_BUCKET_H
#define JOUNCE_COMMON_BASE_TOKEN_BUCKET_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/time_units.h"

typedef struct TokenBucket {
  double spent;
  uint64_t refilled_ns;
} TokenBucket;

// Refills the bucket and returns the tokens available. The caller adds what it uses to `spent`.
static inline double token_bucket_refill(TokenBucket *bucket, double per_second, double size,
                                         uint64_t now_ns) {
  double earned = per_second * (double)(now_ns - bucket->refilled_ns) / NS_PER_SECOND;
  *bucket = (TokenBucket){fmax(bucket->spent - earned, 0), now_ns};
  return size - bucket->spent;
}

static inline bool token_bucket_take_one(TokenBucket *bucket, double per_second, double size,
                                         uint64_t now_ns) {
  bool has_one = token_bucket_refill(bucket, per_second, size, now_ns) >= 1;
  bucket->spent += has_one;
  return has_one;
}

#endif
