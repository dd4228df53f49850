#include "clients/c/core/scene/scene_sync.h"

// Together with a batch of tiles, this stays under the server's limit of 64 fetches.
enum { MAX_CONCURRENT_FETCHES = 24 };
// Looks and assets that nothing has used for `keep_seconds` are evicted.
static const double eviction_period_seconds = 2, keep_seconds = 30;

bool scene_sync_begin(SceneSync *sync, const Pb(WorldInfo) * world, Status *status) {
  sync->world = world->id;
  return terrain_cache_begin(&sync->terrain, sync->context, world, status);
}

void scene_sync_free(SceneSync *sync) {
  look_cache_free(&sync->looks);
  terrain_cache_free(&sync->terrain);
  field_cache_free(&sync->fields);
}

// Each cache marks the assets that it needs, and reads those that have arrived.
static bool refresh_caches(SceneSync *sync, Status *status) {
  return terrain_cache_refresh(&sync->terrain, sync->context, status) &&
         field_cache_refresh(&sync->fields, sync->context, status) &&
         look_cache_refresh(&sync->looks, sync->context, status);
}

bool scene_sync_take_chunk(SceneSync *sync, const Pb(AssetChunk) * chunk, Status *status) {
  StoredAsset *finished = NULL;
  bool is_valid = asset_store_add(&sync->context->assets, chunk, &finished, status);
  sync->needs_refresh |= finished != NULL;
  return is_valid;
}

static bool take_fetch(void *target, const Reply *reply, Status *status) {
  const SceneSync *sync = target;
  StoredAsset *asset = sync->context->assets.first;
  while (asset != NULL && (asset->stage != ASSET_REQUESTED || asset->fetch != reply->request)) {
    asset = asset->next;
  }
  if (asset == NULL) {
    return true;
  }
  if (reply->message != NULL) {
    return asset_store_begin(&sync->context->assets, asset, reply->message->asset, false, status);
  }
  asset_store_set_stage(&sync->context->assets, asset, ASSET_IDLE);
  context_fail_background(sync->context, reply);
  return true;
}

static void request_assets(SceneSync *sync) {
  AssetStore *store = &sync->context->assets;
  for (StoredAsset *asset = store->first;
       asset != NULL && store->counts[ASSET_WANTED] > 0 &&
       store->counts[ASSET_REQUESTED] + store->counts[ASSET_RECEIVING] < MAX_CONCURRENT_FETCHES;
       asset = asset->next) {
    if (asset->stage == ASSET_WANTED && context_may_send_background(sync->context)) {
      REQUEST(FETCH_ASSET, fetch_asset, FetchAsset, FETCH_ASSET);
      content.world = sync->world;
      content.asset = asset->id;
      content.first_chunk = (uint32_t)(asset->content.size / CHUNK_BYTES);
      content.budget_bits_per_second = sync->context->settings.asset_bits_per_second;
      asset->fetch =
          requests_send(&sync->context->requests, &request,
                        (RequestDesc){REQUEST_OWNER_CLIENT, PB(SERVER_MESSAGE__KIND_ASSET),
                                      .handler = take_fetch, .target = sync});
      asset_store_set_stage(store, asset, ASSET_REQUESTED);
    }
  }
}

static bool take_scene(void *target, const Reply *reply, Status *status) {
  SceneSync *sync = target;
  sync->is_requested = false;
  if (reply->message == NULL) {
    context_fail_background(sync->context, reply);
    return true;
  }
  const Pb(Scene) *scene = reply->message->scene;
  sync->has_scene = sync->needs_refresh = true;
  sync->version = scene->version;
  sync->tick = scene->tick;
  return terrain_cache_take_scene(&sync->terrain, sync->context, scene, status) &&
         field_cache_take_scene(&sync->fields, sync->context, scene, status);
}

// A lower version counts only if its snapshot is newer than the scene, as after a server restart.
static bool is_scene_stale(const SceneSync *sync, uint64_t snapshot_tick) {
  return !sync->has_scene || sync->version < sync->latest_version ||
         (sync->version > sync->latest_version && snapshot_tick > sync->tick);
}

static void request_scene(SceneSync *sync) {
  REQUEST(GET_SCENE, get_scene, GetScene, GET_SCENE);
  content.world = sync->world;
  content.since = sync->version;
  requests_send(&sync->context->requests, &request,
                (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_SCENE),
                              .handler = take_scene, .target = sync});
  sync->is_requested = true;
}

static bool take_looks(void *target, const Reply *reply, Status *status) {
  SceneSync *sync = target;
  sync->needs_refresh = true;
  if (reply->message == NULL) {
    context_fail_background(sync->context, reply);
  }
  return look_cache_end_batch(&sync->looks, reply->message != NULL ? reply->message->looks : NULL,
                              status);
}

static void request_looks(SceneSync *sync) {
  uint32_t numbers[LOOK_CACHE_BATCH_LOOKS];
  REQUEST(GET_LOOKS, get_looks, GetLooks, GET_LOOKS);
  content.world = sync->world;
  content.looks = numbers;
  content.n_looks = look_cache_begin_batch(&sync->looks, numbers);
  requests_send(&sync->context->requests, &request,
                (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_LOOKS),
                              .handler = take_looks, .target = sync});
}

static bool take_tiles(void *target, const Reply *reply, Status *status) {
  SceneSync *sync = target;
  if (reply->message == NULL) {
    terrain_cache_fail_batch(&sync->terrain);
    context_fail_background(sync->context, reply);
    return true;
  }
  sync->needs_refresh = true;
  return terrain_cache_take_batch(&sync->terrain, sync->context, reply->message->tile_assets,
                                  status);
}

static void request_tiles(SceneSync *sync) {
  TerrainCache *terrain = &sync->terrain;
  terrain_cache_begin_batch(terrain);
  Pb(TileCorner) corners[TERRAIN_CACHE_BATCH_TILES];
  Pb(TileCorner) * list[TERRAIN_CACHE_BATCH_TILES];
  for (uint32_t i = 0; i < terrain->batch_count; i++) {
    *(list[i] = &corners[i]) = (Pb(TileCorner))PB(TILE_CORNER__INIT);
    corners[i].first_column = terrain->batch[i].area.first_column;
    corners[i].first_row = terrain->batch[i].area.first_row;
  }
  REQUEST(FETCH_TILES, fetch_tiles, FetchTiles, FETCH_TILES);
  content.world = sync->world;
  content.tiles = list;
  content.n_tiles = terrain->batch_count;
  content.budget_bits_per_second = sync->context->settings.asset_bits_per_second;
  requests_send(&sync->context->requests, &request,
                (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_TILE_ASSETS),
                              .handler = take_tiles, .target = sync});
}

bool scene_sync_advance(SceneSync *sync, const WorldMirror *mirror, Status *status) {
  ClientContext *context = sync->context;
  bool evicts = context->now >= sync->evicted_at + eviction_period_seconds;
  if (evicts) {
    sync->evicted_at = context->now;
    look_cache_evict(&sync->looks, mirror, context->now, context->now - keep_seconds);
  }
  if ((evicts || sync->needs_refresh) && !refresh_caches(sync, status)) {
    return false;
  }
  sync->needs_refresh = false;
  if (evicts) {
    asset_store_evict(&context->assets, context->now - keep_seconds);
  }
  if (!sync->is_requested && is_scene_stale(sync, mirror->tick) &&
      context_may_send_background(context)) {
    request_scene(sync);
  }
  if (look_cache_has_batch(&sync->looks) && context_may_send_background(context)) {
    request_looks(sync);
  }
  request_assets(sync);
  if (terrain_cache_has_batch(&sync->terrain) && context_may_send_background(context)) {
    request_tiles(sync);
  }
  return true;
}

uint32_t scene_sync_count_pending(const SceneSync *sync) {
  const uint32_t *assets = sync->context->assets.counts;
  return assets[ASSET_WANTED] + assets[ASSET_REQUESTED] + assets[ASSET_RECEIVING] +
         sync->looks.wanted_count + sync->looks.requested_count +
         terrain_cache_count_pending(&sync->terrain) + (!sync->has_scene || sync->is_requested);
}
