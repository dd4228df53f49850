// Loads a world file's mesh entry: reads the mesh file, and cooks it before the daemon serves.
#ifndef JOUNCE_API_MESH_ENTRY_H
#define JOUNCE_API_MESH_ENTRY_H

#include "base/schema.h"
#include "sim/workshop.h"

// Returns the mesh with a reference for the caller, or NULL. `folder` is the world file's folder.
Shape *mesh_entry_load(Workshop *cooker, const Pb(MeshEntry) * entry, const char *folder,
                       Status *status);

#endif
