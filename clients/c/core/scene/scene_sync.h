// Keeps a match's scene, looks, terrain and fields up to date, and fetches the assets that they
// name.
#ifndef JOUNCE_CLIENTS_C_CORE_SCENE_SCENE_SYNC_H
#define JOUNCE_CLIENTS_C_CORE_SCENE_SCENE_SYNC_H

#include "clients/c/core/scene/field_cache.h"
#include "clients/c/core/scene/look_cache.h"
#include "clients/c/core/scene/terrain_cache.h"

// One that is zeroed but for its context has no world.
typedef struct SceneSync {
  ClientContext *context;
  uint32_t world;
  bool has_scene, is_requested;
  uint32_t version;        // of the scene that has been taken
  uint64_t tick;           // of the scene that has been taken
  uint32_t latest_version; // as the newest snapshot gives it
  bool needs_refresh;      // an asset has arrived, or another may be wanted
  double evicted_at;
  LookCache looks;
  TerrainCache terrain;
  FieldCache fields;
} SceneSync;

bool scene_sync_begin(SceneSync *sync, const Pb(WorldInfo) * world, Status *status);
void scene_sync_free(SceneSync *sync);

// Reads the assets that have arrived, evicts what the mirror's bodies no longer use, and requests
// what is lacking. Returns false if an asset breaks the protocol.
bool scene_sync_advance(SceneSync *sync, const WorldMirror *mirror, Status *status);
bool scene_sync_take_chunk(SceneSync *sync, const Pb(AssetChunk) * chunk, Status *status);

// How many assets, looks, tiles and scenes have yet to arrive.
uint32_t scene_sync_count_pending(const SceneSync *sync);

#endif
