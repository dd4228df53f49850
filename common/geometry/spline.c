#include "common/geometry/spline.h"

#include <assert.h>

// Radians: the most that one piece bends or twists.
static const double max_turn = 0.2;
static const double min_spacing = 0.001;
enum { BEND_SAMPLES = 32 };

// The cubic from one point to the next, in Hermite's form.
typedef struct SplineSegment {
  Point start;
  Point chord;
  Point leaving; // the derivative at the start; `arriving` is that at the end
  Point arriving;
  double bank;
  double bank_change;
  double bank_slopes[2];
} SplineSegment;

static uint32_t segment_count(const Spline *spline) { return spline->count - !spline->closed; }

static Point chord_of(const Spline *spline, uint32_t segment) {
  assert(spline->count > 0);
  return point_sub(spline->points[(segment + 1) % spline->count],
                   spline->points[segment % spline->count]);
}

static bool is_end(const Spline *spline, uint32_t point) {
  return !spline->closed && (point == 0 || point == spline->count - 1);
}

static Point inner_direction(const Spline *spline, uint32_t point) {
  Point before = chord_of(spline, point + spline->count - 1);
  Point after = chord_of(spline, point);
  return point_unit(point_add_scaled(point_scaled(before, point_dot(after, after)), after,
                                     point_dot(before, before)));
}

// The unit tangent at a point. At an open end it is the mirror image of its neighbour's.
static Point direction_at(const Spline *spline, uint32_t point) {
  if (!is_end(spline, point)) {
    return inner_direction(spline, point);
  }
  Point along = point_unit(chord_of(spline, point == 0 ? 0 : point - 1));
  Point inner = spline->count > 2 ? inner_direction(spline, point == 0 ? 1 : point - 1) : along;
  return point_sub(point_scaled(along, 2 * point_dot(along, inner)), inner);
}

// The segment that closes a loop changes its bank by the shorter way round.
static double bank_change(const Spline *spline, uint32_t segment) {
  segment %= spline->count;
  double change = spline->banks[(segment + 1) % spline->count] - spline->banks[segment];
  return segment + 1 == spline->count ? remainder(change, 2 * M_PI) : change;
}

// In rad/m. The harmonic mean never overshoots the banks that were given.
static double bank_slope(const Spline *spline, uint32_t point) {
  if (is_end(spline, point)) {
    return 0;
  }
  uint32_t previous = point + spline->count - 1;
  double before = bank_change(spline, previous) / point_length(chord_of(spline, previous));
  double after = bank_change(spline, point) / point_length(chord_of(spline, point));
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static SplineSegment segment_of(const Spline *spline, uint32_t number) {
  SplineSegment segment = {.start = spline->points[number], .chord = chord_of(spline, number)};
  double length = point_length(segment.chord);
  for (uint32_t end = 0; end < 2; end++) {
    uint32_t point = (number + end) % spline->count;
    Point direction = direction_at(spline, point);
    // The tangent length with which a cubic best follows a circular arc.
    double reach = 2 * length / (1 + fmax(point_dot(direction, segment.chord) / length, 0));
    *(end == 0 ? &segment.leaving : &segment.arriving) = point_scaled(direction, reach);
    segment.bank_slopes[end] = spline->banks != NULL ? bank_slope(spline, point) * length : 0;
  }
  if (spline->banks != NULL) {
    segment.bank = spline->banks[number];
    segment.bank_change = bank_change(spline, number);
  }
  return segment;
}

// The weights of the chord and of the two derivatives, in the cubic or in its first or second
// derivative.
static Point hermite(double t, int order) {
  const Point orders[] = {{t * t * (3 - 2 * t), t * (1 - t) * (1 - t), t * t * (t - 1)},
                          {6 * t * (1 - t), (1 - t) * (1 - 3 * t), t * (3 * t - 2)},
                          {6 - 12 * t, 6 * t - 4, 6 * t - 2}};
  return orders[order];
}

static Point segment_at(const SplineSegment *segment, double t, int order) {
  Point weights = hermite(t, order);
  return point_add_scaled(
      point_add_scaled(point_scaled(segment->chord, weights.x), segment->leaving, weights.y),
      segment->arriving, weights.z);
}

static double bank_at(const SplineSegment *segment, double t, int order) {
  return (order == 0 ? segment->bank : 0) +
         point_dot(hermite(t, order),
                   (Point){segment->bank_change, segment->bank_slopes[0], segment->bank_slopes[1]});
}

// Points at the centre of the bend, and is as long as the curvature.
static Point curvature_at(const SplineSegment *segment, double t) {
  Point velocity = segment_at(segment, t, 1);
  Point across = point_project_on_plane(segment_at(segment, t, 2), point_unit(velocity));
  return point_scaled(across, 1 / fmax(point_dot(velocity, velocity), 1e-18));
}

static bool refuse_point(Status *status, uint32_t point) {
  return status_nest(status, "points[%u]", point);
}

static bool check_points(const Spline *spline, Status *status) {
  uint32_t least = spline->closed ? 3 : 2;
  if (spline->count < least) {
    return status_fail(status, STATUS_INVALID, "points", "%s spline needs %u or more, not %u",
                       spline->closed ? "a closed" : "a", least, spline->count);
  }
  for (uint32_t i = 0; i < segment_count(spline); i++) {
    if (point_length(chord_of(spline, i)) < min_spacing) {
      bool wraps = i + 1 == spline->count;
      status_fail(status, STATUS_INVALID, "", "%s",
                  wraps ? "it repeats the first point, which a closed spline returns to by itself"
                        : "it repeats the point before");
      return refuse_point(status, wraps ? i : i + 1);
    }
  }
  for (uint32_t i = 0; i < spline->count; i++) {
    if (!is_end(spline, i) && point_dot(point_unit(chord_of(spline, i + spline->count - 1)),
                                        point_unit(chord_of(spline, i))) < -0.999) {
      status_fail(status, STATUS_INVALID, "", "the spline turns straight back there");
      return refuse_point(status, i);
    }
  }
  return true;
}

static uint32_t pieces_in(const SplineSegment *segment, double longest) {
  double most = 1;
  for (int i = 0; i <= BEND_SAMPLES; i++) {
    double t = (double)i / BEND_SAMPLES;
    double speed = point_length(segment_at(segment, t, 1));
    double turning =
        fmax(speed * point_length(curvature_at(segment, t)), fabs(bank_at(segment, t, 1)));
    most = fmax(most, fmax(speed / longest, fmin(turning / max_turn, 4 * BEND_SAMPLES)));
  }
  return (uint32_t)fmin(ceil(most), SPLINE_MAX_PIECES + 1);
}

static Point reflect(Point vector, Point normal) {
  return point_add_scaled(vector, normal,
                          -2 * point_dot(vector, normal) / fmax(point_dot(normal, normal), 1e-24));
}

// Transports `up` in a rotation-minimizing frame, by Wang, Juettler, Zheng and Liu's double
// reflection.
static Point transport_up(const SplineSegment *segment, double from, double to, Point up) {
  Point step = point_sub(segment_at(segment, to, 0), segment_at(segment, from, 0));
  Point tangent = point_unit(segment_at(segment, to, 1));
  Point mirrored = reflect(point_unit(segment_at(segment, from, 1)), step);
  return point_unit(
      point_project_on_plane(reflect(reflect(up, step), point_sub(tangent, mirrored)), tangent));
}

static Point bank_up(Point up, Point tangent, double bank) {
  return point_add_scaled(point_scaled(up, cos(bank)), point_cross(tangent, up), sin(bank));
}

// Where a spline starts straight up, the side that a loop would turn towards serves instead.
static Point first_up(const Spline *spline) {
  Point tangent = direction_at(spline, 0);
  Point up = point_project_on_plane(point_unit(spline->up), tangent);
  if (point_length(up) < 1e-3) {
    up = point_project_on_plane(fabs(tangent.z) < 0.7 ? (Point){0, 0, -1} : (Point){0, 1, 0},
                                tangent);
  }
  return point_unit(up);
}

// In rad/m: the twist that makes a closed spline meet itself.
static double closing_twist(const Spline *spline, double longest) {
  Point up = first_up(spline);
  double length = 0;
  for (uint32_t i = 0; spline->closed && i < spline->count; i++) {
    SplineSegment segment = segment_of(spline, i);
    uint32_t count = pieces_in(&segment, longest);
    for (uint32_t j = 0; j < count; j++) {
      up = transport_up(&segment, (double)j / count, (j + 1.0) / count, up);
      length += point_length(point_sub(segment_at(&segment, (j + 1.0) / count, 0),
                                       segment_at(&segment, (double)j / count, 0)));
    }
  }
  Point start = first_up(spline);
  return spline->closed ? atan2(point_dot(point_cross(direction_at(spline, 0), up), start),
                                point_dot(up, start)) /
                              length
                        : 0;
}

// A ribbon may bend as tightly as it likes towards its face.
static bool check_bend(const Spline *spline, const SplineSegment *segment, uint32_t number,
                       double t, Point up, Status *status) {
  Point curvature = curvature_at(segment, t);
  double radius =
      1 / fmax(point_length(spline->is_tube ? curvature : point_project_on_plane(curvature, up)),
               1e-12);
  if (radius >= spline->size) {
    return true;
  }
  status_fail(status, STATUS_INVALID, "",
              "the bend near it has a radius of %.3g m, tighter than %s of %g", radius,
              spline->is_tube ? "the tube's own" : "the ribbon's half width", spline->size);
  return refuse_point(status, (number + (t > 0.5)) % spline->count);
}

// The state that is carried from one piece to the next.
typedef struct SplineCursor {
  Point origin;
  Point up;       // before banking
  double roll;    // the closing twist so far, in rad
  double closing; // rad/m
} SplineCursor;

static TrackPiece cut_piece(const SplineSegment *segment, double from, double to,
                            SplineCursor *cursor) {
  Point offset = segment_at(segment, from, 0);
  Point chord = point_sub(segment_at(segment, to, 0), offset);
  Point leaving = point_scaled(segment_at(segment, from, 1), to - from);
  Point arriving = point_scaled(segment_at(segment, to, 1), to - from);
  Point lean = point_sub(leaving, chord);
  TrackPiece piece = {.start = vector_of_point(
                          point_add_scaled(point_sub(segment->start, cursor->origin), offset, 1)),
                      .chord = vector_of_point(chord),
                      .lean = vector_of_point(lean),
                      .skew = vector_of_point(point_sub(point_sub(chord, arriving), lean))};
  piece.first_up = vector_of_point(
      bank_up(cursor->up, point_unit(leaving), bank_at(segment, from, 0) + cursor->roll));
  cursor->up = transport_up(segment, from, to, cursor->up);
  cursor->roll += cursor->closing * point_length(chord);
  piece.last_up = vector_of_point(
      bank_up(cursor->up, point_unit(arriving), bank_at(segment, to, 0) + cursor->roll));
  piece.first_twist =
      (float)(bank_at(segment, from, 1) * (to - from) / point_length(leaving) + cursor->closing);
  piece.last_twist =
      (float)(bank_at(segment, to, 1) * (to - from) / point_length(arriving) + cursor->closing);
  return piece;
}

static bool check_length(const Spline *spline, double longest, size_t pieces, Status *status) {
  for (uint32_t i = 0; i < segment_count(spline) && pieces <= SPLINE_MAX_PIECES; i++) {
    SplineSegment segment = segment_of(spline, i);
    pieces += pieces_in(&segment, longest);
  }
  return pieces <= SPLINE_MAX_PIECES ||
         status_fail(status, STATUS_TOO_LARGE, "points",
                     "the track needs over the limit of %u pieces of up to %g m", SPLINE_MAX_PIECES,
                     longest);
}

bool spline_subdivide(const Spline *spline, uint32_t branch, Point origin, double longest,
                      Bytes *pieces, Status *status) {
  uint32_t first = (uint32_t)(pieces->size / sizeof(TrackPiece));
  if (!check_points(spline, status) || !check_length(spline, longest, first, status)) {
    return false;
  }
  SplineCursor cursor = {origin, first_up(spline), 0, closing_twist(spline, longest)};
  uint32_t next = first;
  for (uint32_t i = 0; i < segment_count(spline); i++) {
    SplineSegment segment = segment_of(spline, i);
    uint32_t count = pieces_in(&segment, longest);
    for (uint32_t j = 0; j < count; j++, next++) {
      double from = (double)j / count;
      double to = (j + 1.0) / count;
      TrackPiece piece = cut_piece(&segment, from, to, &cursor);
      if (!check_bend(spline, &segment, i, from, point_of_vector(piece.first_up), status) ||
          !check_bend(spline, &segment, i, to, point_of_vector(piece.last_up), status)) {
        return false;
      }
      piece.size = (float)spline->size;
      piece.previous = next - 1;
      piece.next = next + 1;
      piece.branch = branch;
      bytes_append(pieces, &piece, sizeof piece);
    }
  }
  TrackPiece *all = (TrackPiece *)pieces->data;
  all[first].previous = spline->closed ? next - 1 : END_OPEN;
  all[next - 1].next = spline->closed ? first : END_OPEN;
  return true;
}
