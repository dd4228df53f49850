// Colours a world's joints, groups them into islands and chooses how each island is solved. Joints
// that are connected through bodies which can move form one island. Internal to sim/.
//
// - A joint that is an island by itself, with one bounded row at most, is exact after one sweep.
// - A skeleton that is joined to nothing else gets a few sweeps, unless it is precise or driven.
// - An island whose factor is sparse, such as a chain or a bridge, is solved directly by one
//   workgroup.
// - One workgroup sweeps any other small island until it has converged.
// - The rest are wide: each of their colours gets a dispatch, as the contacts' colours do. A huge
//   one gets few sweeps, and softer joints.
#ifndef JOUNCE_SERVER_SIM_TICK_JOINT_ISLANDS_H
#define JOUNCE_SERVER_SIM_TICK_JOINT_ISLANDS_H

#include "server/sim/world.h"

// Frees what a world has of its islands.
void joint_islands_free(JointIslands *islands);
// Brings world->joint_islands up to date.
void joint_islands_update(const Sim *sim, World *world);

#endif
