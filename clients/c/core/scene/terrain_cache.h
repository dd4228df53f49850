// A match's terrain: its asset, with the world's edited tiles laid over it.
#ifndef JOUNCE_CLIENTS_C_CORE_SCENE_TERRAIN_CACHE_H
#define JOUNCE_CLIENTS_C_CORE_SCENE_TERRAIN_CACHE_H

#include "clients/c/core/context.h"
#include "common/base/array.h"
#include "common/base/hash_map.h"

#define TERRAIN_CACHE_BATCH_TILES 32

typedef struct FetchedTile {
  JounceArea area;
  char asset[ASSET_DIGITS + 1]; // empty if the tile is unedited
} FetchedTile;

// A zeroed cache is a world with no terrain.
typedef struct TerrainCache {
  char asset[ASSET_DIGITS + 1];
  JounceTerrain terrain; // with no heights until the asset has come
  const float *unedited;
  float *edited;           // NULL until a tile has come
  ARRAY(JounceArea) stale; // the tiles that are yet to be requested
  HashMap stale_corners;
  FetchedTile batch[TERRAIN_CACHE_BATCH_TILES];
  uint32_t batch_count;
  bool batch_is_answered;
  bool batch_is_void; // the edits have been cleared since the batch was requested
} TerrainCache;

void terrain_cache_free(TerrainCache *cache);

bool terrain_cache_begin(TerrainCache *cache, ClientContext *context, const Pb(WorldInfo) * world,
                         Status *status);
bool terrain_cache_take_scene(TerrainCache *cache, ClientContext *context, const Pb(Scene) * scene,
                              Status *status);
// Wants the terrain's assets, applies those that have arrived, and tells the game what has changed.
bool terrain_cache_refresh(TerrainCache *cache, ClientContext *context, Status *status);

// Stale tiles are fetched one batch at a time, once the terrain's asset has arrived.
static inline bool terrain_cache_has_batch(const TerrainCache *cache) {
  return cache->unedited != NULL && cache->stale.count > 0 && cache->batch_count == 0;
}
// Moves the oldest stale tiles to `batch`, for the caller to request.
void terrain_cache_begin_batch(TerrainCache *cache);
// Begins to receive the batch's assets. The next refresh after they have all arrived applies them.
bool terrain_cache_take_batch(TerrainCache *cache, ClientContext *context,
                              const Pb(TileAssets) * tiles, Status *status);
// Makes the tiles of a refused batch stale again.
void terrain_cache_fail_batch(TerrainCache *cache);

static inline uint32_t terrain_cache_count_pending(const TerrainCache *cache) {
  return cache->stale_corners.count + cache->batch_count;
}

// Whether the heights of the tile at a corner are as new as the last scene.
bool terrain_cache_has_tile(const TerrainCache *cache, uint32_t first_column, uint32_t first_row);

#endif
