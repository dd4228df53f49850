// Which colours, and which rounds of the colouring, get a dispatch of their own. One workgroup
// takes the others in turn, which saves a dispatch and a barrier for each. The host cannot know a
// tick's counts in advance, so it goes by recent ticks. A wrong guess costs time and changes no
// result.
//
// On a device that cuts long loops short, one workgroup must not be left with too much. So a tick
// there may use only so many manifolds, unless everything is wide.
#ifndef JOUNCE_GPU_PACING_H
#define JOUNCE_GPU_PACING_H

#include "shaders/counters.h"

// A bit for each.
typedef struct Turns {
  uint64_t colours;
  uint64_t rounds;
} Turns;

// Zeros are a fresh start.
typedef struct Pacing {
  Turns wide;
  Turns urgent;                       // those of them that one workgroup would be far too slow for
  uint8_t colour_ticks[COLOUR_COUNT]; // for how many more ticks each stays wide
  uint8_t round_ticks[COLOUR_ROUNDS];
  uint8_t all_ticks; // and for how many all do
} Pacing;

void pacing_learn(Pacing *pacing, const Counters *counters, const uint32_t *constants);
// The most manifolds that the next tick may use.
uint32_t pacing_most_manifolds(const Pacing *pacing, const uint32_t *constants);
// For a tick that follows many spawns.
void pacing_expect_crowd(Pacing *pacing);

// Whether commands that were recorded with other turns wide will do for one more tick.
bool pacing_tolerates(const Pacing *pacing, Turns wide);

#endif
