// Times what checkpoints take from the ticks, and how long one takes to restore.
#ifndef JOUNCE_TESTS_BENCH_CHECKPOINT_H
#define JOUNCE_TESTS_BENCH_CHECKPOINT_H

#include "server/sim/sim.h"

// Its files go in a folder under $TMPDIR or /tmp, which it removes.
bool checkpoint_run(uint32_t count, SimConfig *config, bool json, Status *status);

#endif
