// Runs a recording as fast as the device allows, and checks its hashes.
#ifndef JOUNCE_SERVER_DAEMON_REPLAY_H
#define JOUNCE_SERVER_DAEMON_REPLAY_H

#include "server/sim/sim.h"

// `config` supplies the device and the capacities, and the file supplies the settings that results
// depend on. Prints a summary to `out`. Fails if the file is refused, or if comparable results
// differ.
bool replay_run(const char *path, SimConfig config, FILE *out, Status *status);

#endif
