// Plans what one submission of a tick does. Internal to sim/.
#ifndef JOUNCE_SIM_PLAN_H
#define JOUNCE_SIM_PLAN_H

#include "sim/world.h"

// Writes the page table and the joint words for stepping the due worlds in a range of world
// indices, and for reading all wanted worlds back into `frame`, unless that is NULL.
GpuWork plan_submission(Sim *sim, Range worlds, Frame *frame);

#endif
