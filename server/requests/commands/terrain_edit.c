// The command that edits a world's terrain.
#include "server/requests/commands/commands.h"
#include "server/sim/terrain_edits.h"

// A batch runs whole between two ticks, so its edits are limited.
enum { BATCH_MAX_TILE_CHANGES = 128 };
static const double min_radius = 0.001;

static bool read_crater(const Pb(Crater) * crater, const World *world, HeightmapEdit *edit,
                        Status *status) {
  const Heightmap *map = &world->terrain->map;
  const double max_depth = 2 * HEIGHTMAP_MAX_HEIGHT;
  if (!status_check_range(status, "x", crater->x, -MAX_COORDINATE, MAX_COORDINATE) ||
      !status_check_range(status, "z", crater->z, -MAX_COORDINATE, MAX_COORDINATE) ||
      !status_check_range(status, "depth", crater->depth, -max_depth, max_depth)) {
    return false;
  }
  if (!status_check_range(status, "radius", crater->radius, min_radius,
                          CRATER_MAX_CELLS * map->cell_size)) {
    return status_fail(status, status->code, "radius", "%s, which is %d cells", status->message,
                       CRATER_MAX_CELLS);
  }
  *edit = heightmap_edit_make_crater(map, crater->x - world->terrain_origin.x,
                                     crater->z - world->terrain_origin.z, crater->radius,
                                     crater->depth);
  return true;
}

static bool check_heights(const HeightmapEdit *edit, Status *status) {
  for (int32_t i = 0; i < edit->area.columns * edit->area.rows; i++) {
    float height = 0;
    memcpy(&height, edit->patch + i * sizeof height, sizeof height);
    if (!(fabsf(height) <= HEIGHTMAP_MAX_HEIGHT)) {
      return status_fail(status, STATUS_INVALID, "heights",
                         "%g at row %d, column %d is outside -%g to %g", (double)height,
                         i / edit->area.columns, i % edit->area.columns,
                         (double)HEIGHTMAP_MAX_HEIGHT, (double)HEIGHTMAP_MAX_HEIGHT);
    }
  }
  return true;
}

static bool read_patch(const Pb(TerrainPatch) * patch, const Heightmap *map, HeightmapEdit *edit,
                       Status *status) {
  if (!status_check_range(status, "first_column", patch->first_column, 0, map->columns - 1) ||
      !status_check_range(status, "first_row", patch->first_row, 0, map->rows - 1) ||
      !status_check_range(status, "columns", patch->columns, 1,
                          map->columns - patch->first_column)) {
    return false;
  }
  size_t row_bytes = patch->columns * sizeof(float);
  size_t rows = patch->heights.len / row_bytes;
  if (rows == 0 || patch->heights.len % row_bytes != 0) {
    return status_fail(status, STATUS_INVALID, "heights",
                       "%zu bytes are not one or more rows of %zu each", patch->heights.len,
                       row_bytes);
  }
  if (rows > map->rows - patch->first_row) {
    return status_fail(status, STATUS_INVALID, "heights",
                       "%zu rows from row %u go past the terrain's %u", rows, patch->first_row,
                       map->rows);
  }
  *edit = (HeightmapEdit){.area = {(int32_t)patch->first_column, (int32_t)patch->first_row,
                                   (int32_t)patch->columns, (int32_t)rows},
                          .patch = patch->heights.data};
  uint32_t tiles[HEIGHTMAP_EDIT_MAX_TILES];
  uint32_t count = heightmap_edit_list_tiles(edit, map, tiles);
  if (count > HEIGHTMAP_EDIT_MAX_TILES) {
    return status_fail(status, STATUS_TOO_LARGE, "heights",
                       "they lie in %u tiles, over the limit of %d; send 256 x 256 at a time",
                       count, HEIGHTMAP_EDIT_MAX_TILES);
  }
  return check_heights(edit, status);
}

static bool read_edit(const Pb(EditTerrain) * request, const World *world, HeightmapEdit *edit,
                      Status *status) {
  if (world->terrain == NULL) {
    return status_fail(status, STATUS_WRONG_STATE, "world", "world \"%s\" has no terrain",
                       world->name);
  }
  switch (request->kind_case) {
  case PB(EDIT_TERRAIN__KIND_CRATER):
    return read_crater(request->crater, world, edit, status) || status_nest(status, "crater");
  case PB(EDIT_TERRAIN__KIND_PATCH):
    return read_patch(request->patch, &world->terrain->map, edit, status) ||
           status_nest(status, "patch");
  default:
    return status_fail(status, STATUS_INVALID, "", "it needs `crater` or `patch`");
  }
}

// Adds the edit's tiles to those of the earlier edits, and checks the limits.
static bool reserve_tiles(const CommandScope *scope, Shadow *shadow, const HeightmapEdit *edit) {
  Status *status = &scope->call->status;
  uint32_t tiles[HEIGHTMAP_EDIT_MAX_TILES];
  uint32_t count = heightmap_edit_list_tiles(edit, &scope->world->terrain->map, tiles);
  shadow->tile_changes += count;
  if (shadow->tile_changes > BATCH_MAX_TILE_CHANGES) {
    return status_fail(status, STATUS_TOO_LARGE, "",
                       "the batch's edits change a tile %u times, over the limit of %d",
                       shadow->tile_changes, BATCH_MAX_TILE_CHANGES);
  }
  for (uint32_t i = 0; i < count; i++) {
    if (terrain_edits_find(scope->world, tiles[i]) == NULL) {
      hash_map_put(&shadow->new_tiles, tiles[i] + 1, 0);
    }
  }
  return terrain_edits_check_room(scope->sim, scope->world, shadow->new_tiles.count, status);
}

static Progress validate_edit_terrain(const CommandScope *scope, Shadow *shadow,
                                      const void *message, void *decoded) {
  Status *status = &scope->call->status;
  return command_validated(read_edit(message, scope->world, decoded, status) &&
                           reserve_tiles(scope, shadow, decoded));
}

static void apply_edit_terrain(const CommandScope *scope, const void *message, const void *decoded,
                               CommandResults *results) {
  (void)message;
  Status *status = &scope->call->status;
  results->has_lost_device = !terrain_edits_apply(scope->sim, scope->world, decoded, status);
}

const CommandType edit_terrain_command = {sizeof(HeightmapEdit), validate_edit_terrain,
                                          apply_edit_terrain, NULL};
