// A libjounce client on a thread of its own. It follows one body with a player's default view and
// budget.
#ifndef JOUNCE_TESTS_BENCH_SPECTATOR_H
#define JOUNCE_TESTS_BENCH_SPECTATOR_H

#include <stdint.h>

#include "common/base/status.h"

typedef struct Spectator Spectator;

typedef struct Seen {
  uint64_t snapshots; // so far; those that arrive in one poll count as one
  uint64_t bytes;
  uint32_t bodies; // that it knows now
  bool knows_followed;
  bool uses_udp;
  Status failure; // once it has given up
} Seen;

// `world` must outlast it.
Spectator *spectator_create(const char *world, uint64_t followed);
void spectator_destroy(Spectator *spectator);

// Once. A failure shows in what it has seen.
void spectator_connect(Spectator *spectator, const char *address);
// From any thread.
Seen spectator_read(Spectator *spectator);

#endif
