// Finds the bodies of a frame that are near a point.
#ifndef JOUNCE_STREAM_VIEW_H
#define JOUNCE_STREAM_VIEW_H

#include "sim/frame.h"

// A section's bodies sorted by where they stand, for when many views share them. Zeros are a new
// one.
typedef struct Grid {
  Bytes starts;  // of each cell's run in `numbers`
  Bytes numbers; // of poses
  Bytes cells;   // of each pose, while sorting
} Grid;

void grid_build(Grid *grid, const Section *section);
void grid_free(Grid *grid);

typedef struct Sighting {
  uint32_t pose; // its number in the section
  float distance;
} Sighting;

// A large body's distance is that of its bounding sphere.
typedef struct Sight {
  Int3 center;  // in a Pose's steps
  float beyond; // only bodies that are further than this count,
  float range;
  uint32_t stripes; // and only those whose index modulo this power of two
  uint32_t stripe;  // is this
} Sight;

float view_distance(Int3 center, const Pose *pose);

// Appends to `sightings`. `grid` may be NULL.
void view_scan(const Section *section, const Grid *grid, Sight sight, Bytes *sightings);

#endif
