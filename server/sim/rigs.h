// The order in which the device solves joints. Joints that hang together go in one rig, which one
// workgroup sweeps many times with no dispatch in between. For the rest of sim/.
#ifndef JOUNCE_SIM_RIGS_H
#define JOUNCE_SIM_RIGS_H

#include "sim/world.h"

// Writes the joint words of the worlds in some places, or of the due ones among them, unless the
// words are those already.
JointWork rigs_plan(Sim *sim, Range places, bool due_only);
// The world must have no joints.
void rigs_free(World *world);

#endif
