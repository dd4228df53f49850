#include "clients/c/core/scene/terrain_cache.h"

#include <stdio.h>
#include <stdlib.h>

#include "clients/c/core/protocol_error.h"
#include "clients/c/core/replication/interpolation.h"
#include "common/geometry/heightmap.h"

// Where the parts of a terrain's asset start.
enum { AT_CELL_SIZE = 12, AT_FRICTIONS = 20, AT_HEIGHTS = AT_FRICTIONS + 4 * MATERIAL_COUNT };

void terrain_cache_free(TerrainCache *cache) {
  free(cache->edited);
  array_free(&cache->stale);
  hash_map_free(&cache->stale_corners);
}

static size_t sample_count(const TerrainCache *cache) {
  return (size_t)cache->terrain.columns * cache->terrain.rows;
}

static uint64_t corner_key(uint32_t column, uint32_t row) {
  return ((uint64_t)row << 32U) + column + 1;
}

static void report_terrain_change(ClientContext *context, JounceArea area) {
  event_queue_push(&context->events, (JounceEvent){.kind = JOUNCE_EVENT_TERRAIN, .area = area});
}

static void show_unedited(TerrainCache *cache, ClientContext *context) {
  free(cache->edited);
  cache->edited = NULL;
  cache->terrain.heights = cache->unedited;
  report_terrain_change(context, (JounceArea){0, 0, cache->terrain.columns, cache->terrain.rows});
}

bool terrain_cache_begin(TerrainCache *cache, ClientContext *context, const Pb(WorldInfo) * world,
                         Status *status) {
  const Pb(TerrainInfo) *info = world->terrain;
  if (info == NULL) {
    return true;
  }
  if (!heightmap_check_size(info->columns, info->rows, status) || info->id[0] == '\0') {
    return protocol_error(status, "a terrain has an impossible size or id");
  }
  snprintf(cache->asset, sizeof cache->asset, "%s", info->id);
  cache->terrain = (JounceTerrain){public_vector(world->terrain_origin), info->cell_size,
                                   info->columns, .rows = info->rows};
  return terrain_cache_refresh(cache, context, status);
}

static bool take_asset(TerrainCache *cache, ClientContext *context, const Bytes *content,
                       Status *status) {
  JounceTerrain *terrain = &cache->terrain;
  size_t count = sample_count(cache);
  const uint32_t *head = (const uint32_t *)content->data;
  if (content->size < AT_HEIGHTS || head[0] != terrain->columns || head[1] != terrain->rows ||
      content->size != AT_HEIGHTS + count * (sizeof(float) + (head[2] != 0))) {
    return protocol_error(status, "a terrain has the wrong size");
  }
  cache->unedited = (const float *)(content->data + AT_HEIGHTS);
  terrain->frictions = (const float *)(content->data + AT_FRICTIONS);
  terrain->materials = head[2] != 0 ? (const uint8_t *)(cache->unedited + count) : NULL;
  show_unedited(cache, context);
  return true;
}

static void mark_stale(TerrainCache *cache, JounceArea area) {
  uint64_t key = corner_key(area.first_column, area.first_row);
  if (hash_map_get(&cache->stale_corners, key) == HASH_MAP_NONE) {
    hash_map_put(&cache->stale_corners, key, 0);
    array_push(&cache->stale, area);
  }
}

bool terrain_cache_take_scene(TerrainCache *cache, ClientContext *context, const Pb(Scene) * scene,
                              Status *status) {
  if ((context->settings.flags & JOUNCE_NO_ASSETS) != 0) {
    return true;
  }
  if (scene->all_tiles) {
    cache->stale.count = 0;
    hash_map_free(&cache->stale_corners);
    cache->batch_is_void = true;
    if (cache->edited != NULL) {
      show_unedited(cache, context);
    }
  }
  for (size_t i = 0; i < scene->n_tiles; i++) {
    const Pb(SceneTile) *tile = scene->tiles[i];
    if (tile->columns == 0 || tile->rows == 0 ||
        (uint64_t)tile->first_column + tile->columns > cache->terrain.columns ||
        (uint64_t)tile->first_row + tile->rows > cache->terrain.rows) {
      return protocol_error(status, "a tile is not within the terrain");
    }
    mark_stale(cache, (JounceArea){tile->first_column, tile->first_row, tile->columns, tile->rows});
  }
  return true;
}

// With NULL `heights` the tile goes back to the unedited terrain.
static void apply_tile(TerrainCache *cache, ClientContext *context, JounceArea area,
                       const float *heights) {
  if (cache->edited == NULL) {
    cache->edited = memory_resize(NULL, sample_count(cache), sizeof(float));
    cache->terrain.heights =
        memcpy(cache->edited, cache->unedited, sample_count(cache) * sizeof(float));
  }
  for (size_t row = 0; row < area.rows; row++) {
    size_t at = (area.first_row + row) * cache->terrain.columns + area.first_column;
    memcpy(cache->edited + at,
           heights != NULL ? heights + row * area.columns : cache->unedited + at,
           area.columns * sizeof(float));
  }
  report_terrain_change(context, area);
}

// Neighbouring tiles share their borders, so a batch is applied all at once.
static bool apply_batch_if_complete(TerrainCache *cache, ClientContext *context, Status *status) {
  const float *heights[TERRAIN_CACHE_BATCH_TILES] = {0};
  bool has_all = true;
  for (uint32_t i = 0; i < cache->batch_count; i++) {
    const FetchedTile *tile = &cache->batch[i];
    StoredAsset *asset = NULL;
    if (tile->asset[0] != '\0' && !context_want_asset(context, tile->asset, &asset, status)) {
      return false;
    }
    if (asset != NULL && asset->size != sizeof(float) * tile->area.columns * tile->area.rows) {
      return protocol_error(status, "a tile has the wrong size");
    }
    heights[i] = asset != NULL ? (const float *)asset->content.data : NULL;
    has_all = has_all && (asset != NULL || tile->asset[0] == '\0');
  }
  for (uint32_t i = 0; has_all && !cache->batch_is_void && i < cache->batch_count; i++) {
    apply_tile(cache, context, cache->batch[i].area, heights[i]);
  }
  cache->batch_count = has_all ? 0 : cache->batch_count;
  return true;
}

bool terrain_cache_refresh(TerrainCache *cache, ClientContext *context, Status *status) {
  StoredAsset *asset = NULL;
  return cache->asset[0] == '\0' ||
         (context_want_asset(context, cache->asset, &asset, status) &&
          (asset == NULL || cache->unedited != NULL ||
           take_asset(cache, context, &asset->content, status)) &&
          (!cache->batch_is_answered || apply_batch_if_complete(cache, context, status)));
}

void terrain_cache_fail_batch(TerrainCache *cache) {
  for (; cache->batch_count > 0; cache->batch_count--) {
    mark_stale(cache, cache->batch[cache->batch_count - 1].area);
  }
}

bool terrain_cache_take_batch(TerrainCache *cache, ClientContext *context,
                              const Pb(TileAssets) * tiles, Status *status) {
  if (tiles->n_assets != cache->batch_count) {
    return protocol_error(status, "the tiles are not those asked for");
  }
  for (size_t i = 0; i < tiles->n_assets; i++) {
    const Pb(AssetInfo) *info = tiles->assets[i];
    StoredAsset *asset = asset_store_want(&context->assets, info->id, context->now);
    snprintf(cache->batch[i].asset, sizeof cache->batch[i].asset, "%s", info->id);
    if (asset != NULL && !asset_store_begin(&context->assets, asset, info, true, status)) {
      return false;
    }
  }
  cache->batch_is_answered = true;
  return true;
}

void terrain_cache_begin_batch(TerrainCache *cache) {
  const JounceArea *areas = cache->stale.items;
  uint32_t count =
      (uint32_t)min_int((int32_t)cache->stale_corners.count, TERRAIN_CACHE_BATCH_TILES);
  for (uint32_t i = 0; i < count; i++) {
    cache->batch[i].area = areas[i];
    hash_map_remove(&cache->stale_corners, corner_key(areas[i].first_column, areas[i].first_row));
  }
  array_remove_first(&cache->stale, count);
  cache->batch_count = count;
  cache->batch_is_answered = cache->batch_is_void = false;
}

bool terrain_cache_has_tile(const TerrainCache *cache, uint32_t first_column, uint32_t first_row) {
  for (uint32_t i = 0; i < cache->batch_count; i++) {
    if (cache->batch[i].area.first_column == first_column &&
        cache->batch[i].area.first_row == first_row) {
      return false;
    }
  }
  return cache->unedited != NULL &&
         hash_map_get(&cache->stale_corners, corner_key(first_column, first_row)) == HASH_MAP_NONE;
}
