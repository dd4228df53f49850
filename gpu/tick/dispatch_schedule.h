// Chooses which colours, and which rounds of the colouring, are wide: they get a dispatch of their
// own. One workgroup takes the others in turn, which saves a dispatch and a barrier for each. The
// host cannot know a tick's counts in advance, so it goes by recent ticks. A wrong guess costs time
// and changes no result. A device that may wait takes them all in one dispatch, and needs no
// schedule.
//
// On a device that cuts long loops short, one workgroup must not be left with too much. So a tick
// there may use only a limited number of manifolds, unless every colour and round is wide.
#ifndef JOUNCE_GPU_TICK_DISPATCH_SCHEDULE_H
#define JOUNCE_GPU_TICK_DISPATCH_SCHEDULE_H

#include "shaders/physics/records/counters.h"

// A bit for each colour and each round.
typedef struct WideDispatches {
  uint64_t colours;
  uint64_t rounds;
} WideDispatches;

// It starts zero-initialized.
typedef struct DispatchSchedule {
  WideDispatches wide;
  WideDispatches urgent;              // The wide ones that one workgroup would be far too slow for.
  uint8_t colour_ticks[COLOUR_COUNT]; // For how many more ticks each colour stays wide.
  uint8_t round_ticks[COLOUR_ROUNDS];
  uint8_t all_ticks; // For how many more ticks every colour and round stays wide.
} DispatchSchedule;

void dispatch_schedule_update(DispatchSchedule *schedule, const Counters *counters,
                              const uint32_t *constants);
// The most manifolds that the next tick may use.
uint32_t dispatch_schedule_max_manifolds(const DispatchSchedule *schedule,
                                         const uint32_t *constants);
// Makes the first colours and rounds wide, for a tick that follows many spawns.
void dispatch_schedule_expect_crowd(DispatchSchedule *schedule);

// Whether commands that were recorded with another set of wide dispatches will do for one more
// tick.
bool dispatch_schedule_tolerates(const DispatchSchedule *schedule, WideDispatches wide);

#endif
