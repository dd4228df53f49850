// A change to a heightmap's samples: a crater, or a patch that replaces a rectangle of them.
#ifndef JOUNCE_SERVER_COOKING_HEIGHTMAP_EDIT_H
#define JOUNCE_SERVER_COOKING_HEIGHTMAP_EDIT_H

#include "common/geometry/heightmap.h"

// Enough tiles to cover any square of 257 samples a side, wherever it is.
#define HEIGHTMAP_EDIT_MAX_TILES 36
#define CRATER_MAX_CELLS 128 // of its radius

typedef struct HeightmapEdit {
  SampleArea area;      // on the map; a crater's may be empty
  const uint8_t *patch; // floats for the area, row after row, maybe unaligned; NULL for a crater
  double x;             // `x`, `z` and `radius` are in cells
  double z;
  double radius;
  double depth;
} HeightmapEdit;

// Lengths are in metres, from the first sample.
HeightmapEdit heightmap_edit_make_crater(const Heightmap *map, double x, double z, double radius,
                                         double depth);

// Counts the tiles that have a sample which the edit covers, whatever their heights. Lists the
// first HEIGHTMAP_EDIT_MAX_TILES of them in rising order.
uint32_t heightmap_edit_list_tiles(const HeightmapEdit *edit, const Heightmap *map,
                                   uint32_t *tiles);

// Applies the edit to the heights of `area`. A crater is clamped to HEIGHTMAP_MAX_HEIGHT.
void heightmap_edit_apply(const HeightmapEdit *edit, SampleArea area, float *heights);

#endif
