#include "scenery.h"

#include "client.h"
#include "garbled.h"

// With a batch of tiles, it stays under the server's 64.
enum { MOST_FETCHES = 24 };
// What nothing has used for a while is forgotten.
static const double sweep_seconds = 2, keep_seconds = 30;

bool scenery_want(JounceClient *client, const char *id, StoredAsset **whole, Status *status) {
  *whole = NULL;
  if ((client->settings.flags & JOUNCE_NO_ASSETS) != 0) {
    return true;
  }
  StoredAsset *asset = asset_store_want(&client->assets, id, client->now);
  *whole = asset != NULL && asset->stage == ASSET_WHOLE ? asset : NULL;
  return asset != NULL || garbled(status, "an asset's id is not a hash");
}

// Each part wants the assets that it names, and takes in those that have come.
static bool review(JounceClient *client, Status *status) {
  return ground_review(client, status) && fields_review(client, status) &&
         looks_review(client, status);
}

bool scenery_take_chunk(JounceClient *client, const Pb(AssetChunk) * chunk, Status *status) {
  StoredAsset *finished = NULL;
  bool is_sound = asset_store_add(&client->assets, chunk, &finished, status);
  client->match.needs_review |= finished != NULL;
  return is_sound;
}

static bool take_fetch(JounceClient *client, const Reply *reply, Status *status) {
  StoredAsset *asset = client->assets.first;
  while (asset != NULL && (asset->stage != ASSET_ASKED || asset->fetch != reply->request)) {
    asset = asset->next;
  }
  if (asset == NULL) {
    return true;
  }
  if (reply->message != NULL) {
    return asset_store_begin(&client->assets, asset, reply->message->asset, false, status);
  }
  asset_store_set_stage(&client->assets, asset, ASSET_IDLE);
  requests_fail_errand(client, reply);
  return true;
}

static void ask_assets(JounceClient *client) {
  AssetStore *store = &client->assets;
  for (StoredAsset *asset = store->first;
       asset != NULL && store->counts[ASSET_WANTED] > 0 &&
       store->counts[ASSET_ASKED] + store->counts[ASSET_COMING] < MOST_FETCHES;
       asset = asset->next) {
    if (asset->stage == ASSET_WANTED && requests_may_run_errand(client)) {
      REQUEST(FETCH_ASSET, fetch_asset, FetchAsset, FETCH_ASSET);
      content.world = client->match.world.id;
      content.asset = asset->id;
      content.first_chunk = (uint32_t)(asset->content.size / CHUNK_BYTES);
      content.budget_bits_per_second = client->settings.asset_bits_per_second;
      asset->fetch = requests_ask(
          client, &request,
          (Asking){ASKER_CLIENT, PB(SERVER_MESSAGE__KIND_ASSET), .handler = take_fetch});
      asset_store_set_stage(store, asset, ASSET_ASKED);
    }
  }
}

static bool take_scene(JounceClient *client, const Reply *reply, Status *status) {
  Match *match = &client->match;
  match->scene_is_asked = false;
  if (reply->message == NULL) {
    requests_fail_errand(client, reply);
    return true;
  }
  const Pb(Scene) *scene = reply->message->scene;
  match->has_scene = match->needs_review = true;
  match->scene_version = scene->version;
  match->scene_tick = scene->tick;
  return ground_take_scene(client, scene, status) && fields_take_scene(client, scene, status);
}

// A snapshot may be older than the scene. One that is not has a lower version after a restart.
static bool is_scene_stale(const Match *match) {
  return !match->has_scene || match->scene_version < match->latest_scene_version ||
         (match->scene_version > match->latest_scene_version &&
          match->mirror.tick > match->scene_tick);
}

static void ask_scene(JounceClient *client) {
  Match *match = &client->match;
  if (!match->scene_is_asked && is_scene_stale(match) && requests_may_run_errand(client)) {
    REQUEST(GET_SCENE, get_scene, GetScene, GET_SCENE);
    content.world = match->world.id;
    content.since = match->scene_version;
    requests_ask(client, &request,
                 (Asking){ASKER_MATCH, PB(SERVER_MESSAGE__KIND_SCENE), .handler = take_scene});
    match->scene_is_asked = true;
  }
}

void scenery_ask(JounceClient *client) {
  Match *match = &client->match;
  bool sweeps = client->now >= match->swept_at + sweep_seconds;
  if (sweeps) {
    match->swept_at = client->now;
    looks_sweep(client, client->now - keep_seconds);
  }
  Status status;
  if ((sweeps || match->needs_review) && !review(client, &status)) {
    client_end(client, &status);
    return;
  }
  match->needs_review = false;
  if (sweeps) {
    asset_store_sweep(&client->assets, client->now - keep_seconds);
  }
  ask_scene(client);
  looks_ask(client);
  ask_assets(client);
  ground_ask(client);
}
