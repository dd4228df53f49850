// A world file's mesh: read from its file, and voxelized before the daemon serves anyone.
#ifndef JOUNCE_API_MESH_ENTRY_H
#define JOUNCE_API_MESH_ENTRY_H

#include "base/schema.h"
#include "sim/workshop.h"

// Returns the shape, held for the caller. `folder` is the world file's.
Shape *mesh_entry_load(Workshop *workshop, const Pb(MeshEntry) * entry, const char *folder,
                       Status *status);

#endif
