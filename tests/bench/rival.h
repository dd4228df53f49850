// Runs a scene on another engine, whose program jounce-peer-NAME stands beside this one.
#ifndef JOUNCE_TESTS_BENCH_RIVAL_H
#define JOUNCE_TESTS_BENCH_RIVAL_H

#include "common/base/samples.h"
#include "tests/bench/peer_format.h"
#include "tests/bench/scene.h"

typedef struct Rival {
  const char *name; // NULL for none
  FILE *brief;
  PeerResult result;
  Percentiles tick_ms;
} Rival;

bool rival_knows(const Scene *scene);

// Writes down the stage, which must not have ticked yet.
bool rival_brief(Rival *rival, const Scene *scene, Stage *stage, Status *status);
// Fails too if the peer's run does not count.
bool rival_run(Rival *rival, Status *status);
void rival_print(const Rival *rival, Percentiles our_ms);

#endif
