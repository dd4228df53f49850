// Writes the tables from which the kernels take the joints of several worlds. Internal to sim/.
#ifndef JOUNCE_SERVER_SIM_TICK_JOINT_LIST_H
#define JOUNCE_SERVER_SIM_TICK_JOINT_LIST_H

#include "server/sim/world.h"

// Writes them for a range of world indices, or for the due worlds in it, unless they are already up
// to date. If the result `lacks_room`, the joints are listed but cannot be solved.
JointCounts joint_list_write(Sim *sim, Range worlds, bool due_only);

#endif
