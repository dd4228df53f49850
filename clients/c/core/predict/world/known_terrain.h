// A world's terrain with its edits, laid out as in the device's terrain pool.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_WORLD_KNOWN_TERRAIN_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_WORLD_KNOWN_TERRAIN_H

#include "clients/c/core/predict/world/needed_asset.h"
#include "common/base/memory.h"
#include "common/geometry/heightmap.h"
#include "common/geometry/point.h"

typedef struct KnownTile {
  uint32_t copy_word; // where its edited copy is in the pool; 0 until its first edit
  bool is_stale;
  bool is_requested;
} KnownTile;

// A zeroed one is a world with no terrain.
typedef struct KnownTerrain {
  NeededAsset asset;
  Point origin;
  Heightmap map;      // without its heights
  uint8_t *materials; // owns `map.materials`
  Bytes pool;
  KnownTile *tiles;
  uint32_t stale_count;
  uint32_t requested_count;
} KnownTerrain;

bool known_terrain_init(KnownTerrain *terrain, const Pb(WorldInfo) * world, Status *status);
void known_terrain_deinit(KnownTerrain *terrain);

bool known_terrain_take_asset(KnownTerrain *terrain, ContentReader content, Status *status);

// Notes which tiles are stale.
bool known_terrain_take_scene(KnownTerrain *terrain, const Pb(Scene) * scene, Status *status);
// Fills `need` with a batch of stale tiles. Returns false if there are none, the asset has not
// arrived, or the last batch is unanswered.
bool known_terrain_request_tiles(KnownTerrain *terrain, PredictorNeed *need);
void known_terrain_fail_tiles(KnownTerrain *terrain);
bool known_terrain_take_tile(KnownTerrain *terrain, uint32_t column, uint32_t row,
                             ContentReader content, Status *status);

// The reference has no columns until the asset has arrived.
TerrainRef known_terrain_reference(const KnownTerrain *terrain);

#endif
