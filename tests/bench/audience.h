// Players who watch a scene, with no network: it measures the bits and the time of their snapshots.
#ifndef JOUNCE_TESTS_BENCH_AUDIENCE_H
#define JOUNCE_TESTS_BENCH_AUDIENCE_H

#include "tests/bench/scene.h"

typedef struct Audience Audience;

// Each follows one of the scene's bodies, with a player's default settings.
Audience *audience_create(const Stage *stage, uint32_t players);
// Only what `counts` enters the figures.
void audience_watch(Audience *audience, const Frame *frame, bool counts);
void audience_print(const Audience *audience);
// Accepts NULL.
void audience_destroy(Audience *audience);

#endif
