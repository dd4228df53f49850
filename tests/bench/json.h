// The last line of a benchmark's output.
#ifndef JOUNCE_TESTS_BENCH_JSON_H
#define JOUNCE_TESTS_BENCH_JSON_H

#include <stdint.h>
#include <stdio.h>

#include "common/base/samples.h"

// Prints the members that every scene has. The caller adds its own, and the closing brace.
static inline void json_begin(const char *scene, uint32_t count, const char *device,
                              Percentiles ms) {
  printf("{\"scene\": \"%s\", \"n\": %u, \"device\": \"", scene, count);
  for (const char *at = device; *at != '\0'; at++) {
    printf(*at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
  }
  printf("\", \"median_ms\": %.4f, \"p99_ms\": %.4f", ms.median, ms.p99);
}

#endif
