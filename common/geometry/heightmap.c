#include "common/geometry/heightmap.h"

#include "shaders/physics/terrain/ground.h"

bool heightmap_check_size(uint32_t columns, uint32_t rows, Status *status) {
  return status_check_range(status, "columns", columns, 2, HEIGHTMAP_MAX_SIDE) &&
         status_check_range(status, "rows", rows, 2, HEIGHTMAP_MAX_SIDE);
}

bool heightmap_surface(const Heightmap *map, double x, double z, double *height) {
  double u = x / map->cell_size;
  double v = z / map->cell_size;
  if (!(u >= 0 && v >= 0 && u <= map->columns - 1 && v <= map->rows - 1)) {
    return false;
  }
  size_t column = (size_t)fmin(u, map->columns - 2);
  size_t row = (size_t)fmin(v, map->rows - 2);
  u -= (double)column;
  v -= (double)row;
  const float *first = map->heights + row * map->columns + column;
  double middle = first[u >= v ? 1 : map->columns];
  *height =
      first[0] + (middle - first[0]) * fmax(u, v) + (first[map->columns + 1] - middle) * fmin(u, v);
  return true;
}

void heightmap_read_area(const Heightmap *map, SampleArea area, float *heights) {
  for (int32_t row = area.row; row < area.row + area.rows; row++) {
    memcpy(heights + area_index(area, area.column, row),
           map->heights + (size_t)row * map->columns + area.column,
           (size_t)area.columns * sizeof *heights);
  }
}

uint32_t heightmap_tile_at(const Heightmap *map, int32_t column, int32_t row) {
  return (uint32_t)((row >> TILE_SHIFT) * tiles_along((int32_t)map->columns) +
                    (column >> TILE_SHIFT));
}

SampleArea heightmap_tile_area(const Heightmap *map, uint32_t tile) {
  int32_t per_side = tiles_along((int32_t)map->columns);
  int32_t column = (int32_t)tile % per_side * TILE_CELLS;
  int32_t row = (int32_t)tile / per_side * TILE_CELLS;
  return (SampleArea){column, row, min_int((int32_t)map->columns - column, TILE_SIDE),
                      min_int((int32_t)map->rows - row, TILE_SIDE)};
}

uint32_t heightmap_tile_count(const Heightmap *map) {
  return (uint32_t)(tiles_along((int32_t)map->columns) * tiles_along((int32_t)map->rows));
}

uint32_t heightmap_header_words(const Heightmap *map) {
  return MATERIAL_COUNT + heightmap_tile_count(map);
}

uint32_t heightmap_pool_words(const Heightmap *map) {
  return heightmap_header_words(map) + heightmap_tile_count(map) * TILE_WORDS;
}

void heightmap_write_header(const Heightmap *map, uint32_t first_word, uint32_t *words) {
  memcpy(words, map->frictions, sizeof map->frictions);
  for (uint32_t tile = 0; tile < heightmap_tile_count(map); tile++) {
    words[MATERIAL_COUNT + tile] = first_word + heightmap_header_words(map) + tile * TILE_WORDS;
  }
}

// The maximum over a square of `side` values each way, in a grid whose rows are `stride` apart.
static float square_maximum(const float *corner, int32_t side, int32_t stride) {
  float highest = *corner;
  for (int32_t z = 0; z < side; z++) {
    for (int32_t x = 0; x < side; x++) {
      highest = max_float(highest, corner[z * stride + x]);
    }
  }
  return highest;
}

static void build_pyramid(float *tile) {
  for (int32_t shift = PYRAMID_FINEST_SHIFT; shift <= TILE_SHIFT; shift++) {
    // Each block of the finest level is the maximum of its samples, including those on its far
    // border. A block of any other level is the maximum of four finer blocks.
    bool finest = shift == PYRAMID_FINEST_SHIFT;
    int32_t per_side = TILE_CELLS >> shift;
    const float *finer = finest ? tile : tile + pyramid_level(shift - 1);
    int32_t stride = finest ? TILE_SIDE : 2 * per_side;
    int32_t step = finest ? 1 << shift : 2;
    float *level = tile + pyramid_level(shift);
    for (int32_t z = 0; z < per_side; z++) {
      for (int32_t x = 0; x < per_side; x++) {
        level[z * per_side + x] =
            square_maximum(&finer[(size_t)(z * stride + x) * step], step + finest, stride);
      }
    }
  }
}

// The largest change of slope between two triangles of the area that share an edge, as the rise
// over one cell along either axis.
static float largest_bend(const float *tile, SampleArea area) {
  float bend = 0;
  for (int32_t z = 0; z < area.rows - 1; z++) {
    for (int32_t x = 0; x < area.columns - 1; x++) {
      const float *at = &tile[z * TILE_SIDE + x];
      const float *next = at + TILE_SIDE;
      bend = max_float(bend, fabsf((next[1] - next[0]) - (at[1] - at[0])));
      if (x > 0) {
        bend = max_float(bend, fabsf((next[1] - next[0]) - (at[0] - at[-1])));
      }
      if (z > 0) {
        bend = max_float(bend, fabsf((next[1] - at[1]) - (at[0] - at[-TILE_SIDE])));
      }
    }
  }
  return bend;
}

// Past the map's border a tile repeats the last sample. The rows of `heights` are `stride` apart.
static void write_tile(const Heightmap *map, SampleArea area, const float *heights, size_t stride,
                       uint32_t *words) {
  float tile[TILE_MATERIALS];
  uint8_t materials[sizeof(uint32_t) * (TILE_BEND - TILE_MATERIALS)] = {0};
  for (int32_t z = 0; z < TILE_SIDE; z++) {
    size_t row = (size_t)min_int(z, area.rows - 1);
    size_t first = (area.row + row) * map->columns + area.column;
    for (int32_t x = 0; x < TILE_SIDE; x++) {
      size_t column = (size_t)min_int(x, area.columns - 1);
      tile[z * TILE_SIDE + x] = heights[row * stride + column];
      materials[z * TILE_SIDE + x] = map->materials ? map->materials[first + column] : 0;
    }
  }
  build_pyramid(tile);
  memcpy(words, tile, sizeof tile);
  memcpy(words + TILE_MATERIALS, materials, sizeof materials);
  float bend = largest_bend(tile, area) / (float)map->cell_size;
  memcpy(words + TILE_BEND, &bend, sizeof bend);
}

void heightmap_write_tile(const Heightmap *map, uint32_t tile, uint32_t *words) {
  SampleArea area = heightmap_tile_area(map, tile);
  write_tile(map, area, map->heights + (size_t)area.row * map->columns + area.column, map->columns,
             words);
}

void heightmap_write_edited_tile(const Heightmap *map, uint32_t tile, const float *heights,
                                 uint32_t *words) {
  SampleArea area = heightmap_tile_area(map, tile);
  write_tile(map, area, heights, (size_t)area.columns, words);
}

TerrainRef heightmap_reference(const Heightmap *map, uint32_t first_word, Position origin) {
  // The cell size is split into a high part of 10 bits and a remainder. The high part times a
  // column of 14 bits is then exact in a float's 24.
  int exponent = 0;
  double fraction = frexp(map->cell_size, &exponent);
  double high = ldexp(floor(ldexp(fraction, 10)), exponent - 10);
  return (TerrainRef){.origin = origin,
                      .columns = (int32_t)map->columns,
                      .rows = (int32_t)map->rows,
                      .cell_high = (float)high,
                      .cell_low = (float)(map->cell_size - high),
                      .table = first_word + MATERIAL_COUNT,
                      .frictions = first_word,
                      .friction = map->materials ? -1.0f : map->frictions[0]};
}
