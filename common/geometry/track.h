// Bakes a track: its splines' pieces, and the sparse grid that finds the pieces near a position.
#ifndef JOUNCE_COMMON_GEOMETRY_TRACK_H
#define JOUNCE_COMMON_GEOMETRY_TRACK_H

#include <stdatomic.h>

#include "common/geometry/spline.h"

// Metres from the centre of a track to its farthest point, along any axis. A float steps by 2 mm
// there.
#define TRACK_MAX_REACH 30000.0
#define TRACK_MAX_BRANCHES 256
// The most runs of pieces in one cell of a track's grid. The first limit bounds the loop of a
// kernel that samples the track once. The second bounds a wheel cast against a solid track, which
// takes up to 89 samples.
#define TRACK_MAX_RUNS 1024U
#define TRACK_MAX_SOLID_RUNS 64U
#define NO_BRANCH UINT32_MAX

typedef struct BakedTrack {
  Bytes words; // the pieces, then the grid
  uint32_t piece_count;
  SparseGrid grid;        // counted from the first word
  uint32_t max_runs;      // in any one cell of the grid
  Point center;           // the pieces are measured from here
  Point extent;           // half the size of the box around `center` that the field reaches
  uint32_t faulty_branch; // after a failure; NO_BRANCH if the fault is the whole track's
} BakedTrack;

// `range` is the field's. Another thread may set `cancelled`. The caller frees the words after a
// failure too.
bool track_bake(const Spline *branches, uint32_t count, double range, const atomic_bool *cancelled,
                BakedTrack *track, Status *status);
// Fails if a baked track has more runs in a cell than a field of its kind may.
bool track_check_runs(const BakedTrack *track, bool is_solid, Status *status);
// The first step of track_bake. It gives the pieces and their centre, which are enough for drawing.
bool track_subdivide(const Spline *branches, uint32_t count, double range, BakedTrack *track,
                     Status *status);

#endif
