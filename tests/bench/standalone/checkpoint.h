// Times how long checkpoints delay the ticks, and how long one takes to restore.
#ifndef JOUNCE_TESTS_BENCH_STANDALONE_CHECKPOINT_H
#define JOUNCE_TESTS_BENCH_STANDALONE_CHECKPOINT_H

#include "server/sim/sim.h"

// The checkpoints go in a temporary folder under $TMPDIR or /tmp, which is removed afterwards.
bool checkpoint_run(uint32_t count, SimConfig *config, bool json, Status *status);

#endif
