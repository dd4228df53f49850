// Makes and destroys the simulation, and empties and destroys worlds. These reach into every part
// of the simulation, so no other module of sim/ includes this one.
#ifndef JOUNCE_SERVER_SIM_LIFECYCLE_H
#define JOUNCE_SERVER_SIM_LIFECYCLE_H

#include "server/sim/world.h"

Sim *sim_create(const SimConfig *config, Status *status);
void sim_destroy(Sim *sim);
// Destroys every world, and so releases every mesh.
void sim_clear(Sim *sim);

void world_destroy(Sim *sim, World *world);
// Removes the moving bodies and the joints, or `everything` but the models, and tells no listener.
void world_reset(Sim *sim, World *world, bool everything);

#endif
