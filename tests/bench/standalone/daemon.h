// The `drive` scene in the daemon's own threads, in real time, with a client on loopback.
#ifndef JOUNCE_TESTS_BENCH_STANDALONE_DAEMON_H
#define JOUNCE_TESTS_BENCH_STANDALONE_DAEMON_H

#include "server/sim/sim.h"

#define DAEMON_MAX_SECONDS 3600

// Afterwards, the signals that a server handles stay ignored.
bool daemon_run(uint32_t count, double seconds, SimConfig *config, bool json, Status *status);

#endif
