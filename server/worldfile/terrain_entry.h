// Converts a world file's terrain entry to the CreateTerrain request that a client would send.
#ifndef JOUNCE_SERVER_WORLDFILE_TERRAIN_ENTRY_H
#define JOUNCE_SERVER_WORLDFILE_TERRAIN_ENTRY_H

#include "common/base/memory.h"
#include "common/base/status.h"
#include "common/wire/schema.h"

// A CreateTerrain with what it points to. It must not be moved.
typedef struct TerrainRequest {
  Pb(CreateTerrain) request;
  Pb(Blob) height_blob, material_blob;
  Bytes heights;
  Bytes materials;
} TerrainRequest;

// Relative paths start from `folder`. Call terrain_entry_free after a failure too.
bool terrain_entry_load(const Pb(TerrainEntry) * entry, const char *folder, TerrainRequest *loaded,
                        Status *status);
void terrain_entry_free(TerrainRequest *loaded);

#endif
