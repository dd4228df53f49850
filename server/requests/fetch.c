// The requests that start fetching assets. The I/O thread sends the chunks.
#include "server/replication/asset_chunks.h"
#include "server/requests/handlers.h"
#include "server/sim/terrain_edits.h"
#include "server/state/player_view.h"

enum { MAX_FETCHED_TILES = 32 };

static bool check_budget(uint32_t bits, Status *status) {
  return bits == 0 ||
         status_check_range(status, "budget_bits_per_second", bits, MIN_BUDGET_BITS, UINT32_MAX);
}

// Assets of equal content share a fetch.
static Pb(AssetInfo) add_fetch(Call *call, Asset *asset) {
  uint32_t count = (uint32_t)(call->assets.size / sizeof(void *));
  uint32_t index = 0;
  while (index < count && strcmp(((Asset **)call->assets.data)[index]->id, asset->id) != 0) {
    index++;
  }
  if (index == count) {
    asset_retain(asset);
    bytes_append(&call->assets, &asset, sizeof(void *));
    call->first_fetch_number = ++call->session->last_fetch - count;
  }
  Pb(AssetInfo) info = PB(ASSET_INFO__INIT);
  info.fetch = call->first_fetch_number + index;
  info.size = asset_size(asset);
  info.chunk_count = asset_chunks_count(asset);
  info.id = asset->id;
  return info;
}

Progress handle_fetch_asset(ServerState *server, Call *call) {
  const Pb(FetchAsset) *request = call->request->fetch_asset;
  Status *status = &call->status;
  const World *world = world_by_id(server->sim, request->world, status);
  Asset *asset = world != NULL ? world_find_asset(world, request->asset, status) : NULL;
  if (asset == NULL ||
      !status_check_range(status, "first_chunk", request->first_chunk, 0,
                          asset_chunks_count(asset)) ||
      !check_budget(request->budget_bits_per_second, status)) {
    return PROGRESS_FAILED;
  }
  Pb(AssetInfo) info = add_fetch(call, asset);
  SERVER_MESSAGE(message, ASSET, asset, &info);
  return call_reply(call, &message);
}

static bool check_corner(const char *field, uint32_t sample, uint32_t samples, Status *status) {
  return status_check_range(status, field, sample, 0, samples - 1) &&
         (sample % TILE_CELLS == 0 ||
          status_fail(status, STATUS_INVALID, field, "%u is not a multiple of %d", sample,
                      TILE_CELLS));
}

static bool check_tiles(const Pb(FetchTiles) * request, const World *world, Status *status) {
  if (world->terrain == NULL) {
    return status_fail(status, STATUS_WRONG_STATE, "world", "world \"%s\" has no terrain",
                       world->name);
  }
  if (request->n_tiles > MAX_FETCHED_TILES) {
    return status_fail(status, STATUS_TOO_LARGE, "tiles", "%zu are over the limit of %d a request",
                       request->n_tiles, MAX_FETCHED_TILES);
  }
  const Heightmap *map = &world->terrain->map;
  for (size_t i = 0; i < request->n_tiles; i++) {
    if (!check_corner("first_column", request->tiles[i]->first_column, map->columns, status) ||
        !check_corner("first_row", request->tiles[i]->first_row, map->rows, status)) {
      return status_nest(status, "tiles[%zu]", i);
    }
  }
  return check_budget(request->budget_bits_per_second, status);
}

Progress handle_fetch_tiles(ServerState *server, Call *call) {
  const Pb(FetchTiles) *request = call->request->fetch_tiles;
  World *world = world_by_id(server->sim, request->world, &call->status);
  SceneAccess access;
  if (world == NULL || !check_tiles(request, world, &call->status) ||
      !player_view_get_scene_access(server, call, world, &access)) {
    return PROGRESS_FAILED;
  }
  Pb(AssetInfo) infos[MAX_FETCHED_TILES];
  Pb(AssetInfo) * list[MAX_FETCHED_TILES];
  for (size_t i = 0; i < request->n_tiles; i++) {
    const Pb(TileCorner) *corner = request->tiles[i];
    uint32_t tile = heightmap_tile_at(&world->terrain->map, (int32_t)corner->first_column,
                                      (int32_t)corner->first_row);
    bool is_near = view_sphere_has_tile(access.sphere, world, tile);
    const EditedTile *edited = is_near ? terrain_edits_find(world, tile) : NULL;
    // The player is denied a tile that an earlier scene may have listed, so it needs the whole
    // scene again.
    if (!is_near) {
      scene_view_invalidate(access.view);
      world->version++;
    }
    infos[i] =
        edited != NULL ? add_fetch(call, edited->asset) : (Pb(AssetInfo))PB(ASSET_INFO__INIT);
    list[i] = &infos[i];
  }
  Pb(TileAssets) assets = PB(TILE_ASSETS__INIT);
  assets.assets = list;
  assets.n_assets = request->n_tiles;
  SERVER_MESSAGE(message, TILE_ASSETS, tile_assets, &assets);
  return call_reply(call, &message);
}
