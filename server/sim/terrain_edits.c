#include "server/sim/terrain_edits.h"

#include <stdlib.h>

#include "server/sim/command.h"

_Static_assert((HEIGHTMAP_EDIT_MAX_TILES * TILE_WORDS) +
                       (HEIGHTMAP_MAX_SIDE / TILE_CELLS) * (HEIGHTMAP_MAX_SIDE / TILE_CELLS) <=
                   GPU_STAGING_WORDS,
               "one edit fits the staging buffer");

EditedTile *terrain_edits_find(const World *world, uint32_t tile) {
  uint32_t index = hash_map_get(&world->edits.indices, tile + 1);
  return index != HASH_MAP_NONE ? &world->edits.tiles[index] : NULL;
}

static float *heights_of(const Asset *asset) { return (float *)asset->parts[0].data; }

bool terrain_edits_surface(const World *world, double x, double z, double *height) {
  const Heightmap *map = &world->terrain->map;
  if (!heightmap_surface(map, x, z, height)) {
    return false;
  }
  double u = x / map->cell_size;
  double v = z / map->cell_size;
  uint32_t tile =
      heightmap_tile_at(map, (int32_t)fmin(u, map->columns - 2), (int32_t)fmin(v, map->rows - 2));
  const EditedTile *edited = terrain_edits_find(world, tile);
  if (edited == NULL) {
    return true;
  }
  SampleArea area = heightmap_tile_area(map, tile);
  Heightmap part = {.columns = (uint32_t)area.columns,
                    .rows = (uint32_t)area.rows,
                    .cell_size = 1,
                    .heights = heights_of(edited->asset)};
  return heightmap_surface(&part, u - area.column, v - area.row, height);
}

bool terrain_edits_check_room(const Sim *sim, const World *world, uint32_t new_tiles,
                              Status *status) {
  uint32_t quota = world->quota.terrain_tiles;
  bool by_quota = quota > 0 && quota <= WORLD_MAX_EDITED_TILES;
  uint32_t limit = by_quota ? quota : WORLD_MAX_EDITED_TILES;
  if (new_tiles == 0) {
    return true;
  }
  if (world->edits.count + new_tiles > limit) {
    return status_fail(status, STATUS_FULL, "",
                       "world \"%s\" would have %u edited tiles, over %s of %u", world->name,
                       world->edits.count + new_tiles,
                       by_quota ? "its quota.terrain_tiles" : "the limit", limit);
  }
  const RangeAllocator *pool = &sim->terrain_pool;
  uint32_t table = world->edits.count == 0 ? heightmap_tile_count(&world->terrain->map) : 0;
  return table + new_tiles * TILE_WORDS <= range_allocator_free_words(pool) ||
         status_fail(status, STATUS_FULL, "",
                     "there is no room to copy %u tiles of terrain: %.1f of %.0f MiB are in use "
                     "(--terrain-mib)",
                     new_tiles, pool->words_used / 0x1p18, pool->words / 0x1p18);
}

// Batches words that are contiguous in the pool into one submission.
typedef struct TerrainUpload {
  Sim *sim;
  Range staged;
} TerrainUpload;

// The simulation keeps a failure, so the last flush reports that of any earlier one.
static bool upload_flush(TerrainUpload *upload, Status *status) {
  GpuResult result;
  return sim_submit(upload->sim, (GpuWork){.staged = upload->staged}, &result, status);
}

static uint32_t *upload_extend(TerrainUpload *upload, uint32_t first_word, uint32_t words) {
  Range *staged = &upload->staged;
  if (staged->count > 0 && staged->first + staged->count != first_word) {
    Status kept_in_sim;
    upload_flush(upload, &kept_in_sim);
    staged->count = 0;
  }
  staged->first = first_word - staged->count;
  staged->count += words;
  return upload->sim->tables->staging + staged->count - words;
}

static void copy_tile(Sim *sim, World *world, uint32_t tile) {
  TerrainEdits *edits = &world->edits;
  EditedTile edited = {.tile = tile};
  sim_reserve_words_now(sim, &sim->terrain_pool, &edited.allocation, TILE_WORDS);
  edits->tiles = memory_resize(edits->tiles, edits->count + 1, sizeof *edits->tiles);
  edits->tiles[edits->count] = edited;
  hash_map_put(&edits->indices, tile + 1, edits->count++);
}

// Writes the tile table's entries from `first` up to `end`.
static void write_table(TerrainUpload *upload, const World *world, uint32_t first, uint32_t end) {
  const Terrain *terrain = world->terrain;
  uint32_t *words = upload_extend(upload, world->edits.table.first_word + first, end - first);
  uint32_t shared = terrain->allocation.first_word + heightmap_header_words(&terrain->map);
  for (uint32_t tile = first; tile < end; tile++) {
    const EditedTile *edited = terrain_edits_find(world, tile);
    words[tile - first] =
        edited != NULL ? edited->allocation.first_word : shared + tile * TILE_WORDS;
  }
}

// The tile takes over the asset.
static void set_tile(TerrainUpload *upload, World *world, EditedTile *edited, Asset *asset) {
  asset_compute_id(asset);
  asset_release(edited->asset);
  edited->asset = asset;
  edited->version = world->scene_version;
  heightmap_write_edited_tile(&world->terrain->map, edited->tile, heights_of(asset),
                              upload_extend(upload, edited->allocation.first_word, TILE_WORDS));
}

// Clients may be fetching the old asset, so the tile gets a new one.
static void change_tile(TerrainUpload *upload, World *world, const HeightmapEdit *edit,
                        uint32_t tile) {
  const Heightmap *map = &world->terrain->map;
  EditedTile *edited = terrain_edits_find(world, tile);
  SampleArea area = heightmap_tile_area(map, tile);
  size_t size = (size_t)area.columns * (size_t)area.rows * sizeof(float);
  Asset *asset = asset_create();
  asset->parts[0] = (Bytes){memory_resize(NULL, size, 1), size, size};
  if (edited->asset != NULL) {
    memcpy(heights_of(asset), heights_of(edited->asset), size);
  } else {
    heightmap_read_area(map, area, heights_of(asset));
  }
  heightmap_edit_apply(edit, area, heights_of(asset));
  set_tile(upload, world, edited, asset);
}

static void publish_tile_table(Sim *sim, World *world, uint32_t table) {
  world->scene_version++;
  world->version++;
  WorldRecord *record = &sim->tables->worlds[world->index];
  record->terrain.table = table;
  record->fields.version++; // Hover cars sample the terrain as a field.
  gpu_mark_dirty(sim->gpu, GPU_TABLE_WORLDS, world->index);
}

// The surface changes as far as the next samples, so the radius grows by a cell's diagonal.
static void wake_bodies(Sim *sim, World *world, const HeightmapEdit *edit) {
  SampleArea area = edit->area;
  Point center = {edit->x, 0, edit->z};
  double radius = edit->radius;
  if (edit->patch != NULL) {
    center = (Point){area.column + (area.columns - 1) / 2.0, 0, area.row + (area.rows - 1) / 2.0};
    radius = hypot(area.columns - 1, area.rows - 1) / 2;
  }
  double cell_size = world->terrain->map.cell_size;
  body_wake_near(sim, world, point_add_scaled(world->terrain_origin, center, cell_size),
                 (radius + M_SQRT2) * cell_size);
}

// Gives the world its own copy of each of `tiles` that it still shares. They must be in rising
// order. Making room overwrites the staging words, so the upload must have none yet.
static void copy_shared_tiles(TerrainUpload *upload, World *world, const uint32_t *tiles,
                              uint32_t count) {
  Sim *sim = upload->sim;
  TerrainEdits *edits = &world->edits;
  uint32_t before = edits->count;
  if (before == 0) {
    sim_reserve_words_now(sim, &sim->terrain_pool, &edits->table,
                          heightmap_tile_count(&world->terrain->map));
  }
  for (uint32_t i = 0; i < count; i++) {
    if (terrain_edits_find(world, tiles[i]) == NULL) {
      copy_tile(sim, world, tiles[i]);
    }
  }
  publish_tile_table(sim, world, edits->table.first_word);
  if (before == 0) {
    write_table(upload, world, 0, edits->table.words);
  } else if (edits->count > before) {
    write_table(upload, world, edits->tiles[before].tile, edits->tiles[edits->count - 1].tile + 1);
  }
}

bool terrain_edits_apply(Sim *sim, World *world, const HeightmapEdit *edit, Status *status) {
  uint32_t tiles[HEIGHTMAP_EDIT_MAX_TILES];
  uint32_t count = heightmap_edit_list_tiles(edit, &world->terrain->map, tiles);
  if (count == 0) {
    return true;
  }
  TerrainUpload upload = {.sim = sim};
  copy_shared_tiles(&upload, world, tiles, count);
  for (uint32_t i = 0; i < count; i++) {
    change_tile(&upload, world, edit, tiles[i]);
  }
  bool ok = upload_flush(&upload, status);
  wake_bodies(sim, world, edit);
  return ok;
}

bool terrain_edits_put_tile(Sim *sim, World *world, uint32_t tile, const float *heights,
                            Status *status) {
  SampleArea area = heightmap_tile_area(&world->terrain->map, tile);
  Asset *asset = asset_create();
  bytes_append(&asset->parts[0], heights, (size_t)area.columns * (size_t)area.rows * sizeof(float));
  TerrainUpload upload = {.sim = sim};
  copy_shared_tiles(&upload, world, &tile, 1);
  set_tile(&upload, world, terrain_edits_find(world, tile), asset);
  return upload_flush(&upload, status);
}

void terrain_edits_clear(Sim *sim, World *world) {
  TerrainEdits *edits = &world->edits;
  if (edits->count == 0) {
    return;
  }
  for (uint32_t i = 0; i < edits->count; i++) {
    range_allocator_release(&sim->terrain_pool, &edits->tiles[i].allocation);
    asset_release(edits->tiles[i].asset);
  }
  range_allocator_release(&sim->terrain_pool, &edits->table);
  hash_map_free(&edits->indices);
  free(edits->tiles);
  publish_tile_table(sim, world, world->terrain->allocation.first_word + MATERIAL_COUNT);
  *edits = (TerrainEdits){.cleared_version = world->scene_version};
}
