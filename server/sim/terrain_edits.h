// A world's copy-on-write edits to the terrain that it shares. With its first edit the world gets
// its own table of tiles, and from then on a copy of each tile that it changes.
#ifndef JOUNCE_SERVER_SIM_TERRAIN_EDITS_H
#define JOUNCE_SERVER_SIM_TERRAIN_EDITS_H

#include "server/cooking/heightmap_edit.h"
#include "server/sim/world.h"

// Few enough for one reply to list them all.
#define WORLD_MAX_EDITED_TILES 4096

// NULL if the world still shares the tile.
EditedTile *terrain_edits_find(const World *world, uint32_t tile);
// As heightmap_surface, with the edits.
bool terrain_edits_surface(const World *world, double x, double z, double *height);

// Checks that the world may copy `new_tiles` more tiles.
bool terrain_edits_check_room(const Sim *sim, const World *world, uint32_t new_tiles,
                              Status *status);
// There must be room, and the edit must lie in at most HEIGHTMAP_EDIT_MAX_TILES. Fails only if the
// device is lost.
bool terrain_edits_apply(Sim *sim, World *world, const HeightmapEdit *edit, Status *status);
// Gives a tile that the world still shares other heights, laid out as in EditedTile. There must be
// room.
bool terrain_edits_put_tile(Sim *sim, World *world, uint32_t tile, const float *heights,
                            Status *status);
// Goes back to the shared terrain. Also accepts a world with no edits.
void terrain_edits_clear(Sim *sim, World *world);

#endif
