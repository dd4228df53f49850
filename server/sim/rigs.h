// Colours a world's joints and groups them into islands. Joints that are connected through moving
// bodies form one island, which one workgroup iterates over many times with no dispatch in between.
// Internal to sim/.
#ifndef JOUNCE_SIM_RIGS_H
#define JOUNCE_SIM_RIGS_H

#include "sim/world.h"

// Writes the joint words for a range of world indices, or for the due worlds in it, unless the
// words are already up to date.
JointWork rigs_plan(Sim *sim, Range worlds, bool due_only);
// The world must have no joints.
void rigs_free(World *world);

#endif
