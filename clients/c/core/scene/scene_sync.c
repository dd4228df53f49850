#include "clients/c/core/scene/scene_sync.h"

#include "clients/c/core/client.h"
#include "clients/c/core/protocol_error.h"

// Together with a batch of tiles, this stays under the server's limit of 64 fetches.
enum { MAX_CONCURRENT_FETCHES = 24 };
// Looks and assets that nothing has used for `keep_seconds` are evicted.
static const double eviction_period_seconds = 2, keep_seconds = 30;

bool scene_sync_want_asset(JounceClient *client, const char *id, StoredAsset **complete,
                           Status *status) {
  *complete = NULL;
  if ((client->settings.flags & JOUNCE_NO_ASSETS) != 0) {
    return true;
  }
  StoredAsset *asset = asset_store_want(&client->assets, id, client->now);
  *complete = asset != NULL && asset->stage == ASSET_COMPLETE ? asset : NULL;
  return asset != NULL || protocol_error(status, "an asset's id is not a hash");
}

// Each cache marks the assets that it needs, and reads those that have arrived.
static bool refresh_caches(JounceClient *client, Status *status) {
  return terrain_cache_refresh(client, status) && field_cache_refresh(client, status) &&
         look_cache_refresh(client, status);
}

bool scene_sync_take_chunk(JounceClient *client, const Pb(AssetChunk) * chunk, Status *status) {
  StoredAsset *finished = NULL;
  bool is_valid = asset_store_add(&client->assets, chunk, &finished, status);
  client->match.needs_refresh |= finished != NULL;
  return is_valid;
}

static bool take_fetch(JounceClient *client, const Reply *reply, Status *status) {
  StoredAsset *asset = client->assets.first;
  while (asset != NULL && (asset->stage != ASSET_REQUESTED || asset->fetch != reply->request)) {
    asset = asset->next;
  }
  if (asset == NULL) {
    return true;
  }
  if (reply->message != NULL) {
    return asset_store_begin(&client->assets, asset, reply->message->asset, false, status);
  }
  asset_store_set_stage(&client->assets, asset, ASSET_IDLE);
  requests_fail_background(client, reply);
  return true;
}

static void request_assets(JounceClient *client) {
  AssetStore *store = &client->assets;
  for (StoredAsset *asset = store->first;
       asset != NULL && store->counts[ASSET_WANTED] > 0 &&
       store->counts[ASSET_REQUESTED] + store->counts[ASSET_RECEIVING] < MAX_CONCURRENT_FETCHES;
       asset = asset->next) {
    if (asset->stage == ASSET_WANTED && requests_may_send_background(client)) {
      REQUEST(FETCH_ASSET, fetch_asset, FetchAsset, FETCH_ASSET);
      content.world = client->match.world.id;
      content.asset = asset->id;
      content.first_chunk = (uint32_t)(asset->content.size / CHUNK_BYTES);
      content.budget_bits_per_second = client->settings.asset_bits_per_second;
      asset->fetch =
          requests_send(client, &request,
                        (RequestDesc){REQUEST_OWNER_CLIENT, PB(SERVER_MESSAGE__KIND_ASSET),
                                      .handler = take_fetch});
      asset_store_set_stage(store, asset, ASSET_REQUESTED);
    }
  }
}

static bool take_scene(JounceClient *client, const Reply *reply, Status *status) {
  Match *match = &client->match;
  match->scene_is_requested = false;
  if (reply->message == NULL) {
    requests_fail_background(client, reply);
    return true;
  }
  const Pb(Scene) *scene = reply->message->scene;
  match->has_scene = match->needs_refresh = true;
  match->scene_version = scene->version;
  match->scene_tick = scene->tick;
  return terrain_cache_take_scene(client, scene, status) &&
         field_cache_take_scene(client, scene, status);
}

// A lower version counts only if its snapshot is newer than the scene, as after a server restart.
static bool is_scene_stale(const Match *match) {
  return !match->has_scene || match->scene_version < match->latest_scene_version ||
         (match->scene_version > match->latest_scene_version &&
          match->mirror.tick > match->scene_tick);
}

static void request_scene(JounceClient *client) {
  Match *match = &client->match;
  if (!match->scene_is_requested && is_scene_stale(match) && requests_may_send_background(client)) {
    REQUEST(GET_SCENE, get_scene, GetScene, GET_SCENE);
    content.world = match->world.id;
    content.since = match->scene_version;
    requests_send(
        client, &request,
        (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_SCENE), .handler = take_scene});
    match->scene_is_requested = true;
  }
}

void scene_sync_send_requests(JounceClient *client) {
  Match *match = &client->match;
  bool evicts = client->now >= match->evicted_at + eviction_period_seconds;
  if (evicts) {
    match->evicted_at = client->now;
    look_cache_evict(client, client->now - keep_seconds);
  }
  Status status;
  if ((evicts || match->needs_refresh) && !refresh_caches(client, &status)) {
    client_end(client, &status);
    return;
  }
  match->needs_refresh = false;
  if (evicts) {
    asset_store_evict(&client->assets, client->now - keep_seconds);
  }
  request_scene(client);
  look_cache_send_requests(client);
  request_assets(client);
  terrain_cache_send_requests(client);
}
