// Cooks a compound.
#ifndef JOUNCE_SERVER_SIM_ASSETS_COMPOUND_H
#define JOUNCE_SERVER_SIM_ASSETS_COMPOUND_H

#include "common/geometry/motion.h"
#include "common/wire/schema.h"
#include "server/sim/assets/cooked_mesh.h"

// Checks all of a child but its shape, and reads its pose and material.
bool child_read(const Pb(Child) * message, Motion *pose, Material *material, Status *status);

// An error names the child by the list that the compound was given as.
CookedMesh *compound_cook(const Pb(CompoundContent) * content, CookProgress *progress,
                          Status *status);

// Makes the surface of a convex hull or a compound from its words.
void cooked_mesh_add_surface(CookedMesh *cooked);

#endif
