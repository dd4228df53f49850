#include "server/sim/assets/terrain.h"

#include <stdlib.h>

enum { SAMPLES_PER_SLICE = 1 << 18, TILES_PER_SLICE = GPU_STAGING_WORDS / TILE_WORDS };

void terrain_build_init(TerrainBuild *build, const Heightmap *layout, Bytes *heights,
                        Bytes *materials) {
  Terrain *terrain = memory_zeroed(1, sizeof *terrain);
  *terrain = (Terrain){.users = 1,
                       .asset = asset_create(),
                       .map = *layout,
                       .min_height = INFINITY,
                       .max_height = -INFINITY};
  terrain->map.heights = (const float *)heights->data;
  terrain->map.materials = materials->size > 0 ? materials->data : NULL;
  *build = (TerrainBuild){terrain, heights, materials, asset_begin_id(), 0, 0};
  const uint32_t header[] = {layout->columns, layout->rows, materials->size > 0};
  Bytes *start = &terrain->asset->parts[0];
  bytes_append(start, header, sizeof header);
  bytes_append(start, &layout->cell_size, sizeof layout->cell_size);
  bytes_append(start, layout->frictions, sizeof layout->frictions);
  EVP_DigestUpdate(build->digest, start->data, start->size);
}

static uint32_t rows_to_scan(const Heightmap *map) {
  return map->materials != NULL ? 2 * map->rows : map->rows;
}

static bool scan_heights(TerrainBuild *build, Status *status) {
  Terrain *terrain = build->terrain;
  const Heightmap *map = &terrain->map;
  size_t first = (size_t)build->rows_scanned * map->columns;
  for (uint32_t column = 0; column < map->columns; column++) {
    float height = map->heights[first + column];
    if (!(fabsf(height) <= HEIGHTMAP_MAX_HEIGHT)) {
      return status_fail(status, STATUS_INVALID, "heights",
                         "%g at row %u, column %u is outside -%g to %g", (double)height,
                         build->rows_scanned, column, (double)HEIGHTMAP_MAX_HEIGHT,
                         (double)HEIGHTMAP_MAX_HEIGHT);
    }
    terrain->min_height = min_float(terrain->min_height, height);
    terrain->max_height = max_float(terrain->max_height, height);
  }
  EVP_DigestUpdate(build->digest, map->heights + first, map->columns * sizeof(float));
  return true;
}

static bool scan_row(TerrainBuild *build, Status *status) {
  const Heightmap *map = &build->terrain->map;
  if (build->rows_scanned >= map->rows) {
    size_t first = (size_t)(build->rows_scanned - map->rows) * map->columns;
    EVP_DigestUpdate(build->digest, map->materials + first, map->columns);
  } else if (!scan_heights(build, status)) {
    return false;
  }
  if (++build->rows_scanned == rows_to_scan(map)) {
    asset_finish_id(build->terrain->asset, build->digest);
  }
  return true;
}

static bool upload(Sim *sim, uint32_t first_word, uint32_t words, Status *status) {
  GpuResult result;
  return sim_submit(sim, (GpuWork){.staged = {first_word, words}}, &result, status);
}

// Reserves the terrain's words and uploads its header, which has the table of its tiles.
static Progress allocate_terrain(Sim *sim, Terrain *terrain, Status *status) {
  const Heightmap *map = &terrain->map;
  uint32_t words = heightmap_pool_words(map);
  if (!sim_check_room(&sim->terrain_pool, "terrain", words, sim->config.terrain_mib, status)) {
    return PROGRESS_FAILED;
  }
  if (!sim_reserve_words(sim, &sim->terrain_pool, &terrain->allocation, words)) {
    return PROGRESS_AGAIN;
  }
  terrain->next = sim->terrains;
  sim->terrains = terrain;
  heightmap_write_header(map, terrain->allocation.first_word, sim->tables->staging);
  return upload(sim, terrain->allocation.first_word, heightmap_header_words(map), status)
             ? PROGRESS_DONE
             : PROGRESS_FAILED;
}

static bool upload_slice(Sim *sim, TerrainBuild *build, Status *status) {
  Terrain *terrain = build->terrain;
  const Heightmap *map = &terrain->map;
  uint32_t header_words = heightmap_header_words(map);
  uint32_t first_word =
      terrain->allocation.first_word + header_words + build->tiles_uploaded * TILE_WORDS;
  uint32_t tiles = 0;
  for (; tiles < TILES_PER_SLICE && build->tiles_uploaded < heightmap_tile_count(map); tiles++) {
    heightmap_write_tile(map, build->tiles_uploaded++,
                         sim->tables->staging + (size_t)tiles * TILE_WORDS);
  }
  return upload(sim, first_word, tiles * TILE_WORDS, status);
}

Progress terrain_build_advance(Sim *sim, TerrainBuild *build, Status *status) {
  Terrain *terrain = build->terrain;
  if (build->rows_scanned < rows_to_scan(&terrain->map)) {
    for (uint32_t done = 0;
         done < SAMPLES_PER_SLICE && build->rows_scanned < rows_to_scan(&terrain->map);
         done += terrain->map.columns) {
      if (!scan_row(build, status)) {
        return PROGRESS_FAILED;
      }
    }
    return PROGRESS_AGAIN;
  }
  // Every slice looks for an equal terrain, since another connection may be building the same one.
  Terrain *existing = terrain_by_id(sim, terrain->asset->id, status);
  if (existing != NULL) {
    terrain_retain(existing);
    terrain_release(sim, terrain);
    build->terrain = existing;
    bytes_free(build->heights);
    bytes_free(build->materials);
    return PROGRESS_DONE;
  }
  Progress allocating =
      terrain->allocation.words > 0 ? PROGRESS_DONE : allocate_terrain(sim, terrain, status);
  if (allocating != PROGRESS_DONE) {
    return allocating;
  }
  if (!upload_slice(sim, build, status)) {
    return PROGRESS_FAILED;
  }
  if (build->tiles_uploaded < heightmap_tile_count(&terrain->map)) {
    return PROGRESS_AGAIN;
  }
  terrain->ready = true;
  terrain->asset->parts[1] = *build->heights;
  terrain->asset->parts[2] = *build->materials;
  *build->heights = *build->materials = (Bytes){0};
  return PROGRESS_DONE;
}

bool terrain_build_finish(Sim *sim, TerrainBuild *build, Status *status) {
  Progress progress = PROGRESS_AGAIN;
  while (progress == PROGRESS_AGAIN) {
    progress = terrain_build_advance(sim, build, status);
  }
  return progress == PROGRESS_DONE;
}

void terrain_build_deinit(Sim *sim, TerrainBuild *build) {
  if (build->terrain != NULL) {
    terrain_release(sim, build->terrain);
  }
  EVP_MD_CTX_free(build->digest);
  *build = (TerrainBuild){0};
}

Terrain *terrain_by_id(const Sim *sim, const char *id, Status *status) {
  for (Terrain *terrain = sim->terrains; terrain != NULL; terrain = terrain->next) {
    if (terrain->ready && strcmp(terrain->asset->id, id) == 0) {
      return terrain;
    }
  }
  status_fail(status, STATUS_NOT_FOUND, "terrain", "there is no terrain with id \"%s\"", id);
  return NULL;
}

void terrain_retain(Terrain *terrain) { terrain->users++; }

void terrain_release(Sim *sim, Terrain *terrain) {
  if (--terrain->users > 0) {
    return;
  }
  Terrain **link = &sim->terrains;
  while (*link != NULL && *link != terrain) {
    link = &(*link)->next;
  }
  if (*link != NULL) {
    *link = terrain->next;
  }
  range_allocator_release(&sim->terrain_pool, &terrain->allocation);
  asset_release(terrain->asset);
  free(terrain);
}
