// The terrain's surface as one body sees it, in coordinates relative to that body.
//
// Each cell is two flat triangles that meet along the diagonal from (column, row) to
// (column + 1, row + 1). A point has the material of the nearest sample.
#ifndef JOUNCE_SHADERS_PHYSICS_TERRAIN_GROUND_H
#define JOUNCE_SHADERS_PHYSICS_TERRAIN_GROUND_H

#include "shaders/physics/math/position.h"

STRUCT(Ground) {
#ifndef VULKAN
  const uint32_t *terrain_pool; // the caller sets it
#endif
  TerrainRef terrain;
  float cell_size;
  int32_t column; // the column of the anchor, which is a sample near the body
  int32_t row;
  Vec3 anchor; // the position that the anchor sample would have if its height were `level`
  float level; // a whole number, so that subtracting it from a height is exact
};

#ifdef VULKAN
#define POOL_WORD(ground, index) terrain_pool[index]
#else
#define POOL_WORD(ground, index) (ground).terrain_pool[index]
#endif

STRUCT(TerrainCell) {
  Vec3 p00;
  Vec3 p10; // the next column
  Vec3 p01; // the next row
  Vec3 p11;
};

// A rectangle of samples, both ends included. It is empty if last_column < first_column.
STRUCT(Footprint) {
  int32_t first_column;
  int32_t first_row;
  int32_t last_column;
  int32_t last_row;
};

// The plane of the triangle under a point.
STRUCT(Surface) {
  bool exists;
  Vec3 point; // straight below or above the point asked for
  Vec3 normal;
};

SHARED float ground_offset(TerrainRef terrain, int32_t index, float whole, float part) {
  EXACT float coarse = TO_FLOAT(index) * terrain.cell_high - whole;
  EXACT float offset = coarse + (TO_FLOAT(index) * terrain.cell_low - part);
  return offset;
}

SHARED Ground ground_around(TerrainRef terrain, Position center) {
  Vec3 whole = position_whole_metres(center, terrain.origin);
  Vec3 part = v3_sub(center.offset, terrain.origin.offset);
  Ground ground;
#ifndef VULKAN
  ground.terrain_pool = NULL;
#endif
  ground.terrain = terrain;
  ground.cell_size = terrain.cell_high + terrain.cell_low;
  ground.column = TO_INT(floorf(whole.x / ground.cell_size));
  ground.row = TO_INT(floorf(whole.z / ground.cell_size));
  ground.anchor = v3(ground_offset(terrain, ground.column, whole.x, part.x), -part.y,
                     ground_offset(terrain, ground.row, whole.z, part.z));
  ground.level = whole.y;
  return ground;
}

// The column of the cell that holds `x`, which may be off the terrain.
SHARED int32_t ground_column(Ground ground, float x) {
  return ground.column + TO_INT(floorf((x - ground.anchor.x) / ground.cell_size));
}

SHARED int32_t ground_row(Ground ground, float z) {
  return ground.row + TO_INT(floorf((z - ground.anchor.z) / ground.cell_size));
}

SHARED int32_t tiles_along(int32_t samples) { return (samples + TILE_CELLS - 1) >> TILE_SHIFT; }

// Where the tile of a sample starts in the terrain pool. The sample must be on the terrain.
SHARED uint32_t ground_tile(Ground ground, int32_t column, int32_t row) {
  int32_t tile = (row >> TILE_SHIFT) * tiles_along(ground.terrain.columns) + (column >> TILE_SHIFT);
  return POOL_WORD(ground, ground.terrain.table + TO_UINT(tile));
}

SHARED uint32_t tile_sample(int32_t column, int32_t row) {
  return TO_UINT((row & (TILE_CELLS - 1)) * TILE_SIDE + (column & (TILE_CELLS - 1)));
}

SHARED float ground_height(Ground ground, uint32_t word) {
  EXACT float height = (float_of_bits(POOL_WORD(ground, word)) - ground.level) + ground.anchor.y;
  return height;
}

SHARED Vec3 ground_point(Ground ground, int32_t column, int32_t row, uint32_t word) {
  return v3(ground.anchor.x + TO_FLOAT(column - ground.column) * ground.cell_size,
            ground_height(ground, word),
            ground.anchor.z + TO_FLOAT(row - ground.row) * ground.cell_size);
}

// Past the border, gives the nearest sample of the border.
SHARED Vec3 ground_vertex(Ground ground, int32_t column, int32_t row) {
  column = max_int(min_int(column, ground.terrain.columns - 1), 0);
  row = max_int(min_int(row, ground.terrain.rows - 1), 0);
  return ground_point(ground, column, row,
                      ground_tile(ground, column, row) + tile_sample(column, row));
}

// The cell that starts at a sample. On the last column or row it collapses to a line or a point.
SHARED TerrainCell ground_cell(Ground ground, int32_t column, int32_t row) {
  uint32_t word = ground_tile(ground, column, row) + tile_sample(column, row);
  int32_t next_column = min_int(column + 1, ground.terrain.columns - 1);
  int32_t next_row = min_int(row + 1, ground.terrain.rows - 1);
  TerrainCell cell = {ground_point(ground, column, row, word),
                      ground_point(ground, next_column, row, word + 1u),
                      ground_point(ground, column, next_row, word + TILE_SIDE),
                      ground_point(ground, next_column, next_row, word + TILE_SIDE + 1u)};
  return cell;
}

SHARED Surface ground_surface(Ground ground, Vec3 point) {
  int32_t column = ground_column(ground, point.x);
  int32_t row = ground_row(ground, point.z);
  Surface surface = {false, point, v3(0.0f, 1.0f, 0.0f)};
  if (column >= 0 && row >= 0 && column < ground.terrain.columns - 1 &&
      row < ground.terrain.rows - 1) {
    uint32_t word = ground_tile(ground, column, row) + tile_sample(column, row);
    Vec3 first = ground_point(ground, column, row, word);
    Vec3 inside = v3_sub(point, first);
    bool by_column = inside.x >= inside.z;
    float middle = ground_height(ground, word + (by_column ? 1u : TO_UINT(TILE_SIDE)));
    float rise_first = (middle - first.y) / ground.cell_size;
    float rise_second = (ground_height(ground, word + TILE_SIDE + 1u) - middle) / ground.cell_size;
    float slope_x = by_column ? rise_first : rise_second;
    float slope_z = by_column ? rise_second : rise_first;
    surface.exists = true;
    surface.point.y = first.y + slope_x * inside.x + slope_z * inside.z;
    surface.normal = v3_unit(v3(-slope_x, 1.0f, -slope_z));
  }
  return surface;
}

// How far a point is under the surface: negative above it, and off the terrain.
SHARED float ground_depth(Ground ground, Vec3 point) {
  Surface surface = ground_surface(ground, point);
  return surface.exists ? surface.point.y - point.y : -1.0f;
}

SHARED float ground_friction(Ground ground, Vec3 point) {
  if (ground.terrain.friction >= 0.0f) {
    return ground.terrain.friction;
  }
  float reach = 0.5f * ground.cell_size;
  int32_t column = clamp_int(ground_column(ground, point.x + reach), 0, ground.terrain.columns - 1);
  int32_t row = clamp_int(ground_row(ground, point.z + reach), 0, ground.terrain.rows - 1);
  uint32_t at = tile_sample(column, row);
  uint32_t four = POOL_WORD(ground, ground_tile(ground, column, row) + TILE_MATERIALS + (at >> 2u));
  uint32_t material = (four >> ((at & 3u) * 8u)) & 255u;
  return float_of_bits(POOL_WORD(ground, ground.terrain.frictions + material));
}

// Where the pyramid's blocks of 1 << shift cells start in a tile: a geometric series.
SHARED uint32_t pyramid_level(int32_t shift) {
  int32_t blocks = 1 << (2 * (TILE_SHIFT - shift));
  return TO_UINT(TILE_PYRAMID + (1024 - 4 * blocks) / 3);
}

// A height that no terrain in the footprint exceeds, from at most nine blocks if it is small.
// A large one takes a block for each tile, and a whole terrain has at most 128 x 128 of those.
SHARED float ground_max_height(Ground ground, Footprint area) {
  int32_t span = max_int(area.last_column - area.first_column, area.last_row - area.first_row);
  int32_t shift = PYRAMID_FINEST_SHIFT + (span > 8 ? 1 : 0) + (span > 16 ? 1 : 0) +
                  (span > 32 ? 1 : 0) + (span > 64 ? 1 : 0);
  int32_t across = TILE_CELLS >> shift;
  float top = -1e30f;
  for (int32_t z = area.first_row >> shift; z <= area.last_row >> shift; z++) {
    for (int32_t x = area.first_column >> shift; x <= area.last_column >> shift; x++) {
      uint32_t block = TO_UINT((z & (across - 1)) * across + (x & (across - 1)));
      uint32_t tile = ground_tile(ground, x << shift, z << shift);
      top = max_float(top, ground_height(ground, tile + pyramid_level(shift) + block));
    }
  }
  return top;
}

// The samples whose cells might reach into a box; empty if the box is above them all.
SHARED Footprint ground_footprint(Ground ground, Vec3 low, Vec3 high) {
  Footprint area = {max_int(ground_column(ground, low.x), 0), max_int(ground_row(ground, low.z), 0),
                    min_int(ground_column(ground, high.x), ground.terrain.columns - 1),
                    min_int(ground_row(ground, high.z), ground.terrain.rows - 1)};
  Footprint none = {0, 0, -1, -1};
  if (area.last_column < area.first_column || area.last_row < area.first_row) {
    area = none;
  }
  if (ground_max_height(ground, area) < low.y) {
    area = none;
  }
  return area;
}

SHARED int32_t footprint_width(Footprint area) { return area.last_column - area.first_column + 1; }

SHARED int32_t footprint_height(Footprint area) { return area.last_row - area.first_row + 1; }

#endif
