// Finds the bodies of a frame that are near a point.
#ifndef JOUNCE_SERVER_REPLICATION_VIEW_QUERY_H
#define JOUNCE_SERVER_REPLICATION_VIEW_QUERY_H

#include "server/sim/frame.h"

// A uniform grid over one world's bodies in a frame, worth building when many views share the
// world. A zeroed grid is ready for view_grid_build.
typedef struct ViewGrid {
  Bytes starts;         // by cell: where its run starts in `packed_indices`
  Bytes packed_indices; // indices of the world's packed bodies, sorted by cell
  Bytes cells;          // scratch: the cell of each packed body
} ViewGrid;

void view_grid_build(ViewGrid *grid, const FrameWorld *world);
void view_grid_free(ViewGrid *grid);

typedef struct ViewHit {
  uint32_t packed_index; // among the world's packed bodies
  float distance;
} ViewHit;

// A query for the bodies in a spherical shell. A large body's distance is measured to its bounding
// sphere.
typedef struct ViewQuery {
  Int3 center;        // in a PackedBody's position steps
  float min_distance; // exclusive
  float range;
  uint32_t stripes; // a power of two
  uint32_t stripe;  // only bodies whose index modulo `stripes` equals this are found
} ViewQuery;

float view_distance(Int3 center, const PackedBody *packed);

// Appends a ViewHit to `hits` for each body found. `grid` may be NULL.
void view_query_bodies(const FrameWorld *world, const ViewGrid *grid, ViewQuery query, Bytes *hits);

#endif
