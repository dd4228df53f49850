// Loads a world file's mesh entry: reads what it names, and cooks that before the daemon serves.
#ifndef JOUNCE_SERVER_WORLDFILE_MESH_ENTRY_H
#define JOUNCE_SERVER_WORLDFILE_MESH_ENTRY_H

#include "common/wire/schema.h"
#include "server/sim/assets/shape_cooker.h"

// Returns the mesh with a reference for the caller, or NULL. `folder` is the world file's folder.
CookedMesh *mesh_entry_load(ShapeCooker *cooker, const Pb(MeshEntry) * entry, const char *folder,
                            Status *status);

#endif
