// Stages commands for the device's next submission. Wherever the submissions fall, the result is
// that of running the commands in order. Internal to sim/.
#ifndef JOUNCE_SIM_STAGING_H
#define JOUNCE_SIM_STAGING_H

#include "server/sim/world.h"

// Submits what is staged. If the device is lost, the next submission reports that.
void staging_flush(Sim *sim);

// The command has its slot, world and kind, and is otherwise zeros for the caller to fill.
Command *staging_add_command(Sim *sim, const World *world, uint32_t index, uint32_t kind);
void staging_add_explosion(Sim *sim, Explosion explosion);
// Returns the joint's one staged command, which may already have flags set.
JointCommand *staging_joint_command(Sim *sim, const World *world, uint32_t joint_index);

#endif
