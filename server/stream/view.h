// Finds the bodies of a frame that are near a point.
#ifndef JOUNCE_STREAM_VIEW_H
#define JOUNCE_STREAM_VIEW_H

#include "sim/frame.h"

// A uniform grid over one world's bodies in a frame, worth building when many views share the
// world. A zeroed grid is ready for view_grid_build.
typedef struct Grid {
  Bytes starts; // by cell: where its run starts in `packed_indices`
  Bytes numbers; // indices of the world's packed bodies, sorted by cell
  Bytes cells; // scratch: the cell of each packed body
} Grid;

void grid_build(Grid *grid, const Section *world);
void grid_free(Grid *grid);

typedef struct Sighting {
  uint32_t pose; // among the world's packed bodies
  float distance;
} Sighting;

// A query for the bodies in a spherical shell. A large body's distance is measured to its bounding
// sphere.
typedef struct Sight {
  Int3 center; // in a PackedBody's position steps
  float beyond; // exclusive
  float range;
  uint32_t stripes; // a power of two
  uint32_t stripe; // only bodies whose index modulo `stripes` equals this are found
} Sight;

float view_distance(Int3 center, const Pose *packed);

// Appends a ViewHit to `hits` for each body found. `grid` may be NULL.
void view_scan(const Section *world, const Grid *grid, Sight query, Bytes *hits);

#endif
