#include "common/geometry/track.h"

#include <assert.h>

#include "common/geometry/sparse_grid.h"
#include "shaders/physics/fields/track.h"

static_assert(sizeof(TrackPiece) == PIECE_WORDS * sizeof(uint32_t),
              "the kernels read a piece word by word");

static const double min_cell_size = 16;
// Radians that a run of pieces may bend. Within that, a run has one nearest point to any position.
static const float max_run_turn = 1.2f;

static bool find_center(const Spline *branches, uint32_t count, BakedTrack *track, Status *status) {
  Point low = {INFINITY, INFINITY, INFINITY};
  Point high = point_scaled(low, -1);
  for (const Spline *branch = branches; branch < branches + count; branch++) {
    for (const Point *point = branch->points; point < branch->points + branch->count; point++) {
      low = (Point){fmin(low.x, point->x), fmin(low.y, point->y), fmin(low.z, point->z)};
      high = (Point){fmax(high.x, point->x), fmax(high.y, point->y), fmax(high.z, point->z)};
    }
  }
  track->center = point_scaled(point_add_scaled(low, high, 1), 0.5);
  double span = fmax(high.x - low.x, fmax(high.y - low.y, high.z - low.z));
  return span <= 2 * TRACK_MAX_REACH ||
         status_fail(status, STATUS_TOO_LARGE, "",
                     "the track spans %g m, over the limit of %g; cut it into several", span,
                     2 * TRACK_MAX_REACH);
}

static float distance_to_chord(const TrackPiece *piece, Vec3 point) {
  Vec3 from = v3_sub(point, piece->start);
  float t = clamp_float(v3_dot(from, piece->chord) / v3_dot(piece->chord, piece->chord), 0, 1);
  return v3_length(v3_add_scaled(from, piece->chord, -t));
}

// An end is joined if another part of the track goes on from just beyond it.
static void join_end(const TrackPiece *pieces, uint32_t count, const TrackPiece *own, Vec3 end,
                     Vec3 onward, uint32_t *link) {
  Vec3 beyond = v3_add_scaled(end, v3_unit(onward), 1.05f * own->size);
  for (uint32_t i = 0; *link == END_OPEN && i < count; i++) {
    *link = distance_to_chord(&pieces[i], beyond) < pieces[i].size ? END_JOINED : END_OPEN;
  }
}

static void place_piece(const TrackPiece *piece, SparseGridPlacement placement, float reach,
                        BakedTrack *track, Bytes *placements) {
  float size = track->grid.cell_size;
  reach += piece->size + 0.25f * (v3_length(piece->lean) + v3_length(piece->skew));
  Vec3 end = v3_add(piece->start, piece->chord);
  Vec3 low = v3_sub(v3_min(piece->start, end), v3_all(reach));
  Vec3 high = v3_add(v3_max(piece->start, end), v3_all(reach));
  Vec3 extent = v3_max(vector_of_point(track->extent), v3_max(v3_abs(low), v3_abs(high)));
  track->extent = point_of_vector(extent);
  Int3 first = {(int32_t)floorf(low.x / size), (int32_t)floorf(low.y / size),
                (int32_t)floorf(low.z / size)};
  Int3 last = {(int32_t)floorf(high.x / size), (int32_t)floorf(high.y / size),
               (int32_t)floorf(high.z / size)};
  Int3 *cell = &placement.cell;
  for (cell->z = first.z; cell->z <= last.z; cell->z++) {
    for (cell->y = first.y; cell->y <= last.y; cell->y++) {
      for (cell->x = first.x; cell->x <= last.x; cell->x++) {
        Vec3 center =
            v3_scale(v3((float)cell->x + 0.5f, (float)cell->y + 0.5f, (float)cell->z + 0.5f), size);
        if (distance_to_chord(piece, center) < reach + 0.867f * size) {
          bytes_append(placements, &placement, sizeof placement);
        }
      }
    }
  }
}

// A tube acts only inside, so its grid needs to reach only just past its wall.
static double reach_of(const Spline *branches, double range) {
  return branches[0].is_tube ? FIELD_MIN_REACH : fmax(range, FIELD_MIN_REACH);
}

bool track_subdivide(const Spline *branches, uint32_t count, double range, BakedTrack *track,
                     Status *status) {
  *track = (BakedTrack){.faulty_branch = NO_BRANCH};
  if (!find_center(branches, count, track, status)) {
    return false;
  }
  double reach = reach_of(branches, range);
  double cell_size = min_cell_size;
  for (uint32_t i = 0; i < count; i++) {
    cell_size = fmax(cell_size, 0.7 * (reach + branches[i].size));
  }
  track->grid.cell_size = (float)cell_size;
  for (uint32_t i = 0; i < count; i++) {
    if (!spline_subdivide(&branches[i], i, track->center, cell_size / 2, &track->words, status)) {
      track->faulty_branch = i;
      return false;
    }
  }
  track->piece_count = (uint32_t)(track->words.size / sizeof(TrackPiece));
  return true;
}

bool track_bake(const Spline *branches, uint32_t count, double range, const atomic_bool *cancelled,
                BakedTrack *track, Status *status) {
  if (!track_subdivide(branches, count, range, track, status)) {
    return false;
  }
  double reach = reach_of(branches, range);
  TrackPiece *pieces = (TrackPiece *)track->words.data;
  Bytes placements = {0};
  SparseGridPlacement placement = {0};
  float turned = 0;
  for (uint32_t i = 0; i < track->piece_count; i++) {
    if (atomic_load(cancelled)) {
      bytes_free(&placements);
      return status_fail(status, STATUS_CANCELLED, "", "the bake was cancelled");
    }
    TrackPiece *piece = &pieces[i];
    join_end(pieces, track->piece_count, piece, piece->start, v3_scale(piece->chord, -1),
             &piece->previous);
    join_end(pieces, track->piece_count, piece, v3_add(piece->start, piece->chord), piece->chord,
             &piece->next);
    if (i > 0) {
      turned += v3_length(v3_sub(v3_unit(piece->chord), v3_unit(piece[-1].chord)));
      if (turned > max_run_turn || piece->branch != piece[-1].branch) {
        placement.group++;
        turned = 0;
      }
    }
    placement.item = i;
    place_piece(piece, placement, (float)reach, track, &placements);
  }
  track->grid.first_word = (uint32_t)(track->words.size / sizeof(uint32_t));
  track->grid.mask = sparse_grid_write((SparseGridPlacement *)placements.data,
                                       placements.size / sizeof placement, &track->words);
  bytes_free(&placements);
  track->max_runs = sparse_grid_max_runs(
      (const uint32_t *)track->words.data + track->grid.first_word, track->grid.mask);
  return true;
}

bool track_check_runs(const BakedTrack *track, bool is_solid, Status *status) {
  uint32_t limit = is_solid ? TRACK_MAX_SOLID_RUNS : TRACK_MAX_RUNS;
  return track->max_runs <= limit ||
         status_fail(status, STATUS_TOO_LARGE, "",
                     "%u stretches of the track pass near one place, over the limit of %u%s; give "
                     "it fewer points or a smaller range, or cut it into several",
                     track->max_runs, limit, is_solid ? " for a solid one" : "");
}
