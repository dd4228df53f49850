// A libjounce client on a thread of its own. It follows one body with a player's default view and
// budget.
#ifndef JOUNCE_TESTS_BENCH_STANDALONE_LOOPBACK_CLIENT_H
#define JOUNCE_TESTS_BENCH_STANDALONE_LOOPBACK_CLIENT_H

#include <stdint.h>

#include "common/base/status.h"

typedef struct LoopbackClient LoopbackClient;

typedef struct LoopbackStats {
  uint64_t snapshots; // so far; snapshots that arrive in one poll count as one
  uint64_t bytes;
  uint32_t bodies; // in the mirror now
  bool knows_followed;
  bool uses_udp;
  Status failure; // set once the client has given up
} LoopbackStats;

// `world` must outlive the client.
LoopbackClient *loopback_client_create(const char *world, uint64_t followed);
void loopback_client_destroy(LoopbackClient *loopback);

// Call it once. A failure shows in the stats.
void loopback_client_connect(LoopbackClient *loopback, const char *address);
// Any thread may call it.
LoopbackStats loopback_client_read(LoopbackClient *loopback);

#endif
