#include "clients/c/core/predict/world/known_terrain.h"

#include <stdlib.h>

#include "common/defs/space_values.h"
#include "common/defs/wheeled_model.h"

bool known_terrain_init(KnownTerrain *terrain, const Pb(WorldInfo) * world, Status *status) {
  *terrain = (KnownTerrain){0};
  const Pb(TerrainInfo) *info = world->terrain;
  if (info == NULL) {
    return true;
  }
  if (!read_point(world->terrain_origin, "terrain_origin", -MAX_COORDINATE, MAX_COORDINATE,
                  &terrain->origin, status)) {
    return false;
  }
  if (!needed_asset_init(&terrain->asset, info->id, "id", status) ||
      !heightmap_check_size(info->columns, info->rows, status)) {
    return status_nest(status, "terrain");
  }
  terrain->map = (Heightmap){.columns = info->columns, .rows = info->rows};
  terrain->tiles = memory_zeroed(heightmap_tile_count(&terrain->map), sizeof *terrain->tiles);
  return true;
}

void known_terrain_deinit(KnownTerrain *terrain) {
  free(terrain->materials);
  free(terrain->tiles);
  bytes_free(&terrain->pool);
}

static uint32_t *pool_word(const KnownTerrain *terrain, uint32_t word) {
  return (uint32_t *)terrain->pool.data + word;
}

static uint32_t original_word(const KnownTerrain *terrain, uint32_t tile) {
  return heightmap_header_words(&terrain->map) + tile * TILE_WORDS;
}

// The rows of `from` are `stride` samples apart.
static bool write_tile(KnownTerrain *terrain, uint32_t tile, const uint8_t *from, size_t stride,
                       uint32_t word, Status *status) {
  SampleArea area = heightmap_tile_area(&terrain->map, tile);
  float heights[TILE_SIDE * TILE_SIDE];
  for (int32_t row = 0; row < area.rows; row++) {
    float *line = heights + (size_t)row * area.columns;
    memcpy(line, from + row * stride * sizeof *line, area.columns * sizeof *line);
    for (int32_t column = 0; column < area.columns; column++) {
      if (!(fabsf(line[column]) <= HEIGHTMAP_MAX_HEIGHT)) {
        return status_check_float(status, "heights", line[column], -HEIGHTMAP_MAX_HEIGHT,
                                  HEIGHTMAP_MAX_HEIGHT);
      }
    }
  }
  heightmap_write_edited_tile(&terrain->map, tile, heights, pool_word(terrain, word));
  *pool_word(terrain, MATERIAL_COUNT + tile) = word;
  return true;
}

static bool read_header(Heightmap *map, ContentReader *content, bool *has_materials,
                        Status *status) {
  uint32_t header[3] = {0};
  if (!content_take(content, header, sizeof header, status) ||
      !content_take(content, &map->cell_size, sizeof map->cell_size, status) ||
      !content_take(content, map->frictions, sizeof map->frictions, status)) {
    return false;
  }
  for (uint32_t i = 0; i < MATERIAL_COUNT; i++) {
    if (!status_check_float(status, "frictions", map->frictions[i], 0, MAX_FRICTION)) {
      return false;
    }
  }
  *has_materials = header[2] != 0;
  return status_check_range(status, "columns", header[0], map->columns, map->columns) &&
         status_check_range(status, "rows", header[1], map->rows, map->rows) &&
         status_check_range(status, "cell_size", map->cell_size, HEIGHTMAP_MIN_CELL,
                            HEIGHTMAP_MAX_CELL) &&
         content_check_rest(*content,
                            (uint64_t)map->columns * map->rows * (sizeof(float) + *has_materials),
                            status);
}

bool known_terrain_take_asset(KnownTerrain *terrain, ContentReader content, Status *status) {
  Heightmap *map = &terrain->map;
  bool has_materials = false;
  bool ok = read_header(map, &content, &has_materials, status);
  size_t samples = (size_t)map->columns * map->rows;
  if (ok && has_materials) {
    map->materials = terrain->materials =
        memcpy(memory_resize(NULL, samples, 1), content.data + samples * sizeof(float), samples);
  }
  if (ok) {
    bytes_extend(&terrain->pool, heightmap_pool_words(map) * sizeof(uint32_t));
    heightmap_write_header(map, 0, pool_word(terrain, 0));
  }
  for (uint32_t tile = 0; ok && tile < heightmap_tile_count(map); tile++) {
    SampleArea area = heightmap_tile_area(map, tile);
    size_t first = (size_t)area.row * map->columns + area.column;
    ok = write_tile(terrain, tile, content.data + first * sizeof(float), map->columns,
                    original_word(terrain, tile), status);
  }
  return needed_asset_finish(&terrain->asset, ok) || status_nest(status, "terrain");
}

static bool find_tile(const KnownTerrain *terrain, uint32_t column, uint32_t row, uint32_t *tile,
                      Status *status) {
  if (column >= terrain->map.columns || row >= terrain->map.rows || column % TILE_CELLS != 0 ||
      row % TILE_CELLS != 0) {
    return status_fail(status, STATUS_MALFORMED, "tiles",
                       "the terrain has none that starts at column %u, row %u", column, row);
  }
  *tile = heightmap_tile_at(&terrain->map, (int32_t)column, (int32_t)row);
  return true;
}

static void mark_stale(KnownTerrain *terrain, KnownTile *tile) {
  terrain->stale_count += !tile->is_stale;
  tile->is_stale = true;
}

static void undo_edits(KnownTerrain *terrain, uint32_t tile) {
  *pool_word(terrain, MATERIAL_COUNT + tile) = original_word(terrain, tile);
}

bool known_terrain_take_scene(KnownTerrain *terrain, const Pb(Scene) * scene, Status *status) {
  for (size_t i = 0; i < scene->n_tiles; i++) {
    uint32_t tile = 0;
    if (!find_tile(terrain, scene->tiles[i]->first_column, scene->tiles[i]->first_row, &tile,
                   status)) {
      return false;
    }
    mark_stale(terrain, &terrain->tiles[tile]);
  }
  bool resets = scene->all_tiles && terrain->asset.state == NEEDED_ASSET_LOADED;
  for (uint32_t tile = 0; resets && tile < heightmap_tile_count(&terrain->map); tile++) {
    if (terrain->tiles[tile].is_requested) {
      // A reply that is in flight may date from before the reset.
      mark_stale(terrain, &terrain->tiles[tile]);
    } else if (!terrain->tiles[tile].is_stale) {
      undo_edits(terrain, tile);
    }
  }
  return true;
}

bool known_terrain_request_tiles(KnownTerrain *terrain, PredictorNeed *need) {
  if (terrain->asset.state != NEEDED_ASSET_LOADED || terrain->stale_count == 0 ||
      terrain->requested_count > 0) {
    return false;
  }
  *need = (PredictorNeed){.kind = NEED_TILES};
  for (uint32_t tile = 0; terrain->stale_count > 0 && need->tile_count < PREDICTOR_MAX_TILES;
       tile++) {
    KnownTile *known = &terrain->tiles[tile];
    if (known->is_stale) {
      SampleArea area = heightmap_tile_area(&terrain->map, tile);
      need->tiles[need->tile_count].first_column = (uint32_t)area.column;
      need->tiles[need->tile_count++].first_row = (uint32_t)area.row;
      known->is_stale = false;
      known->is_requested = true;
      terrain->stale_count--;
    }
  }
  terrain->requested_count = need->tile_count;
  return true;
}

void known_terrain_fail_tiles(KnownTerrain *terrain) {
  for (KnownTile *tile = terrain->tiles; terrain->requested_count > 0; tile++) {
    if (tile->is_requested) {
      tile->is_requested = false;
      terrain->requested_count--;
      mark_stale(terrain, tile);
    }
  }
}

bool known_terrain_take_tile(KnownTerrain *terrain, uint32_t column, uint32_t row,
                             ContentReader content, Status *status) {
  uint32_t tile = 0;
  if (!find_tile(terrain, column, row, &tile, status)) {
    return false;
  }
  KnownTile *known = &terrain->tiles[tile];
  if (!known->is_requested) {
    return true;
  }
  known->is_requested = false;
  terrain->requested_count--;
  if (content.size == 0) {
    undo_edits(terrain, tile);
    return true;
  }
  if (known->copy_word == 0) {
    known->copy_word = (uint32_t)(terrain->pool.size / sizeof(uint32_t));
    bytes_extend(&terrain->pool, TILE_WORDS * sizeof(uint32_t));
  }
  SampleArea area = heightmap_tile_area(&terrain->map, tile);
  return (content_check_rest(content, sizeof(float) * area.columns * area.rows, status) &&
          write_tile(terrain, tile, content.data, (size_t)area.columns, known->copy_word,
                     status)) ||
         status_nest(status, "tile");
}

TerrainRef known_terrain_reference(const KnownTerrain *terrain) {
  return terrain->asset.state == NEEDED_ASSET_LOADED
             ? heightmap_reference(&terrain->map, 0, position_of_point(terrain->origin))
             : (TerrainRef){.cell_high = 1};
}
