#include "server/cooking/heightmap_edit.h"

#include "common/geometry/point.h"
#include "shaders/physics/terrain/ground.h"

HeightmapEdit heightmap_edit_make_crater(const Heightmap *map, double x, double z, double radius,
                                         double depth) {
  HeightmapEdit edit = {.x = x / map->cell_size,
                        .z = z / map->cell_size,
                        .radius = radius / map->cell_size,
                        .depth = depth};
  SampleArea *area = &edit.area;
  area->column = (int32_t)clamp_double(ceil(edit.x - edit.radius), 0, map->columns);
  area->row = (int32_t)clamp_double(ceil(edit.z - edit.radius), 0, map->rows);
  area->columns =
      (int32_t)clamp_double(floor(edit.x + edit.radius) + 1, 0, map->columns) - area->column;
  area->rows = (int32_t)clamp_double(floor(edit.z + edit.radius) + 1, 0, map->rows) - area->row;
  return edit;
}

static SampleArea overlap(SampleArea a, SampleArea b) {
  int32_t column = max_int(a.column, b.column);
  int32_t row = max_int(a.row, b.row);
  return (SampleArea){column, row, min_int(a.column + a.columns, b.column + b.columns) - column,
                      min_int(a.row + a.rows, b.row + b.rows) - row};
}

// 1 - (d / radius)^2, which is positive inside the crater.
static double crater_falloff(const HeightmapEdit *edit, double column, double row) {
  double x = (column - edit->x) / edit->radius;
  double z = (row - edit->z) / edit->radius;
  return 1 - (x * x + z * z);
}

static bool touches_tile(const HeightmapEdit *edit, SampleArea tile) {
  SampleArea part = overlap(edit->area, tile);
  return part.columns > 0 && part.rows > 0 &&
         (edit->patch != NULL ||
          crater_falloff(edit,
                         clamp_double(round(edit->x), part.column, part.column + part.columns - 1),
                         clamp_double(round(edit->z), part.row, part.row + part.rows - 1)) > 0);
}

uint32_t heightmap_edit_list_tiles(const HeightmapEdit *edit, const Heightmap *map,
                                   uint32_t *tiles) {
  SampleArea area = edit->area;
  uint32_t count = 0;
  if (area.columns == 0 || area.rows == 0) {
    return 0;
  }
  // A tile's first column and row are also the last of the tiles before it.
  for (int32_t z = (area.row - 1) / TILE_CELLS; z * TILE_CELLS < area.row + area.rows; z++) {
    for (int32_t x = (area.column - 1) / TILE_CELLS; x * TILE_CELLS < area.column + area.columns;
         x++) {
      uint32_t tile = heightmap_tile_at(map, x * TILE_CELLS, z * TILE_CELLS);
      if (touches_tile(edit, heightmap_tile_area(map, tile)) &&
          count++ < HEIGHTMAP_EDIT_MAX_TILES) {
        tiles[count - 1] = tile;
      }
    }
  }
  return count;
}

static void dig_row(const HeightmapEdit *edit, SampleArea part, int32_t row, float *heights) {
  for (int32_t x = 0; x < part.columns; x++) {
    double near = crater_falloff(edit, part.column + x, row);
    if (near > 0) {
      heights[x] = (float)clamp_double(heights[x] - edit->depth * near * near,
                                       -HEIGHTMAP_MAX_HEIGHT, HEIGHTMAP_MAX_HEIGHT);
    }
  }
}

void heightmap_edit_apply(const HeightmapEdit *edit, SampleArea area, float *heights) {
  SampleArea part = overlap(edit->area, area);
  for (int32_t row = part.row; part.columns > 0 && row < part.row + part.rows; row++) {
    float *first = heights + area_index(area, part.column, row);
    if (edit->patch != NULL) {
      memcpy(first, edit->patch + area_index(edit->area, part.column, row) * sizeof *first,
             (size_t)part.columns * sizeof *first);
    } else {
      dig_row(edit, part, row, first);
    }
  }
}
