// Colours a world's joints and groups them into islands. Joints that are connected through moving
// bodies form one island, which one workgroup iterates over many times with no dispatch in between.
// Internal to sim/.
#ifndef JOUNCE_SERVER_SIM_TICK_JOINT_ISLANDS_H
#define JOUNCE_SERVER_SIM_TICK_JOINT_ISLANDS_H

#include "server/sim/world.h"

// Writes the joint words for a range of world indices, or for the due worlds in it, unless the
// words are already up to date.
JointCounts joint_islands_plan(Sim *sim, Range worlds, bool due_only);
// The world must have no joints.
void joint_islands_free(World *world);

#endif
