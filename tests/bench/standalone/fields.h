// The scene `fields`: the device's time for one query of many points along a track.
#ifndef JOUNCE_TESTS_BENCH_STANDALONE_FIELDS_H
#define JOUNCE_TESTS_BENCH_STANDALONE_FIELDS_H

#include "server/sim/sim.h"

// The track is `coils` turns of about 2 km.
bool fields_run(uint32_t points, uint32_t coils, SimConfig *config, bool json, Status *status);

#endif
