// Plans what one submission of a tick does. Internal to sim/.
#ifndef JOUNCE_SERVER_SIM_TICK_SUBMISSION_H
#define JOUNCE_SERVER_SIM_TICK_SUBMISSION_H

#include "server/sim/world.h"

// Writes the page table and the joint words for stepping the due worlds in a range of world
// indices, and for reading all wanted worlds back into `frame`, unless that is NULL.
GpuWork submission_plan(Sim *sim, Range worlds, Frame *frame);

#endif
