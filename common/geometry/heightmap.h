// A grid of heights with optional materials, and its form in the device's terrain pool.
#ifndef JOUNCE_COMMON_GEOMETRY_HEIGHTMAP_H
#define JOUNCE_COMMON_GEOMETRY_HEIGHTMAP_H

#include "common/base/status.h"
#include "shaders/physics/records/layout.h"

#define HEIGHTMAP_MAX_SIDE 8192
#define HEIGHTMAP_MAX_HEIGHT 100000.0f
#define HEIGHTMAP_MIN_CELL 0.05
#define HEIGHTMAP_MAX_CELL 1000.0

// A heightmap does not own its arrays.
typedef struct Heightmap {
  uint32_t columns;
  uint32_t rows;
  double cell_size;
  const float *heights;            // metres, row after row
  const uint8_t *materials;        // row after row; NULL means that all are material 0
  float frictions[MATERIAL_COUNT]; // by material
} Heightmap;

// A rectangle of samples, whose heights are kept row after row.
typedef struct SampleArea {
  int32_t column; // of the first sample
  int32_t row;
  int32_t columns;
  int32_t rows;
} SampleArea;

static inline size_t area_index(SampleArea area, int32_t column, int32_t row) {
  return (size_t)(row - area.row) * (size_t)area.columns + (size_t)(column - area.column);
}

// Refuses a grid with a side outside 2 to HEIGHTMAP_MAX_SIDE.
bool heightmap_check_size(uint32_t columns, uint32_t rows, Status *status);

// Gives the surface's height under a point, as shaders/physics/terrain/ground.h defines it. x and z
// are metres from the first sample. Returns false off the terrain.
bool heightmap_surface(const Heightmap *map, double x, double z, double *height);

// Copies an area's heights, row after row. The area must be within the map.
void heightmap_read_area(const Heightmap *map, SampleArea area, float *heights);

// The tile of the cell that starts at a sample.
uint32_t heightmap_tile_at(const Heightmap *map, int32_t column, int32_t row);
// A tile's samples, including the border that it shares with the next tiles.
SampleArea heightmap_tile_area(const Heightmap *map, uint32_t tile);

// In the pool a terrain is a header (frictions, then the table of tiles) followed by its tiles.
uint32_t heightmap_header_words(const Heightmap *map);
uint32_t heightmap_tile_count(const Heightmap *map);
uint32_t heightmap_pool_words(const Heightmap *map);

// `first_word` is where the terrain starts in the pool.
void heightmap_write_header(const Heightmap *map, uint32_t first_word, uint32_t *words);
void heightmap_write_tile(const Heightmap *map, uint32_t tile, uint32_t *words);
// As heightmap_write_tile, but with `heights` in place of the map's own for the tile's area.
void heightmap_write_edited_tile(const Heightmap *map, uint32_t tile, const float *heights,
                                 uint32_t *words);
// What the kernels need to find a terrain that starts at `first_word` of the pool.
TerrainRef heightmap_reference(const Heightmap *map, uint32_t first_word, Position origin);

#endif
