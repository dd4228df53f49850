// A match's terrain: its asset, with the world's edited tiles laid over it.
#ifndef JOUNCE_GROUND_H
#define JOUNCE_GROUND_H

#include "asset_store.h"
#include "base/table.h"
#include "jounce.h"

#define GROUND_MOST_TILES 32

typedef struct FetchedTile {
  JounceArea area;
  char asset[ASSET_DIGITS + 1]; // empty if the tile is unedited
} FetchedTile;

// A zeroed cache is a world with no terrain.
typedef struct Ground {
  char asset[ASSET_DIGITS + 1];
  JounceTerrain terrain; // with no heights until the asset has come
  const float *unedited;
  float *edited; // NULL until a tile has come
  Bytes stale; // the JounceArea of each tile that is yet to be requested
  Table stale_corners;
  FetchedTile batch[GROUND_MOST_TILES];
  uint32_t batch_count;
  bool batch_is_answered;
  bool batch_is_void; // the edits have been cleared since the batch was requested
} Ground;

void ground_free(Ground *cache);

bool ground_begin(JounceClient *client, const Pb(WorldInfo) * world, Status *status);
bool ground_take_scene(JounceClient *client, const Pb(Scene) * scene, Status *status);
bool ground_review(JounceClient *client, Status *status);
void ground_ask(JounceClient *client);

static inline uint32_t ground_pending_tiles(const Ground *cache) {
  return cache->stale_corners.count + cache->batch_count;
}

// Whether the heights of the tile at a corner are as new as the last scene.
bool ground_has_tile(const Ground *cache, uint32_t first_column, uint32_t first_row);

#endif
