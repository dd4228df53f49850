// Times bulk spawns, through the handler of their request.
#ifndef JOUNCE_TESTS_BENCH_STANDALONE_SPAWN_H
#define JOUNCE_TESTS_BENCH_STANDALONE_SPAWN_H

#include "server/sim/sim.h"

bool spawn_run(uint32_t count, SimConfig *config, bool json, Status *status);

#endif
