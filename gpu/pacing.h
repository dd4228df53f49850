// Chooses which colours, and which rounds of the colouring, are wide: they get a dispatch of their
// own. One workgroup takes the others in turn, which saves a dispatch and a barrier for each. The
// host cannot know a tick's counts in advance, so it goes by recent ticks. A wrong guess costs time
// and changes no result.
//
// On a device that cuts long loops short, one workgroup must not be left with too much. So a tick
// there may use only a limited number of manifolds, unless every colour and round is wide.
#ifndef JOUNCE_GPU_PACING_H
#define JOUNCE_GPU_PACING_H

#include "shaders/counters.h"

// A bit for each colour and each round.
typedef struct Turns {
  uint64_t colours;
  uint64_t rounds;
} Turns;

// It starts zero-initialized.
typedef struct Pacing {
  Turns wide;
  Turns urgent; // The wide ones that one workgroup would be far too slow for.
  uint8_t colour_ticks[COLOUR_COUNT]; // For how many more ticks each colour stays wide.
  uint8_t round_ticks[COLOUR_ROUNDS];
  uint8_t all_ticks; // For how many more ticks every colour and round stays wide.
} Pacing;

void pacing_learn(Pacing *schedule, const Counters *counters, const uint32_t *constants);
// The most manifolds that the next tick may use.
uint32_t pacing_most_manifolds(const Pacing *schedule, const uint32_t *constants);
// Makes the first colours and rounds wide, for a tick that follows many spawns.
void pacing_expect_crowd(Pacing *schedule);

// Whether commands that were recorded with another set of wide dispatches will do for one more
// tick.
bool pacing_tolerates(const Pacing *schedule, Turns wide);

#endif
