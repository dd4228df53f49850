#include "common/geometry/internal_edges.h"

#include <stdlib.h>

// A fraction of an edge's length. Files give coordinates to about six digits.
static const double relative_tolerance = 1e-5;
// In multiples of the tolerance. A shorter stretch may be only the rounding between two others.
static const double min_stretch = 16;
// Radians. An edge is not worth splitting for a smaller change in its gap.
static const double min_gap_change = 0.05;
// The sine of the angle past which a face only crosses the edge.
static const double max_slant = 0.05;

// The costs of testing a face, in steps of BVH traversal.
static const int64_t face_test_steps = 3;
static const int64_t touch_test_steps = 12;

static double tolerance_of(const EdgeGap *edge) {
  return SLIVER_ERROR_FACTOR * edge->rounding_error + relative_tolerance * edge->length;
}

static double shortest_of(const EdgeGap *edge) {
  return fmin(min_stretch * tolerance_of(edge), edge->length / 4);
}

// The stretch of the edge from which a face reaches out in the direction `out`.
static TouchingFace find_stretch(const EdgeGap *edge, const Point *corners, Point out) {
  TouchingFace touch = {.start = INFINITY, .end = -INFINITY};
  double reaches[3];
  for (int i = 0; i < 3; i++) {
    double reach = point_dot(corners[i], out);
    reaches[i] = fabs(reach) > tolerance_of(edge) ? reach : 0;
  }
  for (int i = 0; i < 3; i++) {
    int next = (i + 1) % 3;
    if ((reaches[i] > 0) != (reaches[next] > 0)) {
      double at = point_dot(corners[i], edge->axis);
      at += (point_dot(corners[next], edge->axis) - at) * reaches[i] / (reaches[i] - reaches[next]);
      touch.start = at < touch.start ? at : touch.start;
      touch.end = at > touch.end ? at : touch.end;
    }
  }
  touch.start = fmax(touch.start, 0);
  touch.end = fmin(touch.end, edge->length);
  return touch;
}

// A face adds one entry if the edge runs along its side, and two if the edge runs through it.
static void add_touching_face(InternalEdgeSearch *search, const EdgeGap *edge, WeldedFace face) {
  Point corners[3];
  for (int i = 0; i < 3; i++) {
    corners[i] = point_sub(weld_point(search->weld, face.corners[i]), edge->start);
  }
  Point ab = point_sub(corners[1], corners[0]);
  Point ac = point_sub(corners[2], corners[0]);
  Point normal = point_cross(ab, ac);
  double twice_area = point_length(normal);
  double slant = point_dot(normal, edge->axis) / twice_area;
  if (!(fabs(slant) <= max_slant)) {
    return;
  }
  double height = twice_area / sqrt(fmax(point_dot(ab, ab), point_dot(ac, ac)));
  double depth = point_dot(normal, corners[0]) / twice_area;
  double tolerance = tolerance_of(edge);
  Point out = point_unit(point_cross(normal, edge->axis));
  for (int turn = 0; turn < 2 && height > SLIVER_ERROR_FACTOR * edge->rounding_error; turn++) {
    out = point_scaled(out, -1);
    TouchingFace touch = find_stretch(edge, corners, out);
    if (touch.start < touch.end && fabs(depth - slant * touch.start) <= tolerance &&
        fabs(depth - slant * touch.end) <= tolerance) {
      touch.angle =
          atan2(point_dot(out, edge->quarter_direction), point_dot(out, edge->zero_direction));
      touch.slack = 2 * edge->rounding_error / height;
      array_push(&search->touching_faces, touch);
    }
  }
}

// Whether a face overlaps the box around the edge, and is not one of the edge's own faces.
static bool is_neighbour(const WeldedMesh *weld, const EdgeGap *edge, WeldedFace face, Vec3 low,
                         Vec3 high) {
  uint32_t shared = 0;
  uint32_t outside = UINT32_MAX;
  for (int i = 0; i < 3; i++) {
    Vec3 at = weld->positions[face.corners[i]];
    shared += (face.corners[i] == edge->ends[0]) + (face.corners[i] == edge->ends[1]);
    outside &= (at.x < low.x) | (at.y < low.y) << 1 | (at.z < low.z) << 2 | (at.x > high.x) << 3 |
               (at.y > high.y) << 4 | (at.z > high.z) << 5;
  }
  return shared < 2 && outside == 0;
}

static void gather_touching_faces(InternalEdgeSearch *search, const EdgeGap *edge) {
  Vec3 a = search->weld->positions[edge->ends[0]];
  Vec3 b = search->weld->positions[edge->ends[1]];
  Vec3 margin = v3_all((float)tolerance_of(edge));
  // Faces that touch only the very ends of the edge do not count, and most nearby faces are such.
  Vec3 trim = v3_scale(v3_sub(b, a), (float)(shortest_of(edge) / 2 / edge->length));
  a = v3_add(a, trim);
  b = v3_sub(b, trim);
  Vec3 low = v3_sub(v3_min(a, b), margin);
  Vec3 high = v3_add(v3_max(a, b), margin);
  search->touching_faces.count = 0;
  for (uint32_t at = 0; at < search->nodes[0].skip && search->steps_left > 0;
       search->steps_left--) {
    const LevelNode *node = &search->nodes[at];
    bool meets = node->low.x <= high.x && node->high.x >= low.x && node->low.z <= high.z &&
                 node->high.z >= low.z && node->low.y <= high.y && node->high.y >= low.y;
    at = meets ? at + 1 : node->skip;
    for (uint32_t i = 0; meets && i < (node->content & NODE_COUNT_MASK); i++) {
      WeldedFace face = search->weld->faces[(node->content >> NODE_FIRST_SHIFT) + i];
      search->steps_left -= face_test_steps;
      if (is_neighbour(search->weld, edge, face, low, high)) {
        add_touching_face(search, edge, face);
        search->steps_left -= touch_test_steps;
      }
    }
  }
}

// Both angles are zero where the edge does not stick out.
typedef struct AngleRange {
  double from;
  double to;
} AngleRange;

// Finds the gap at `start`, and returns the next position along the edge at which it may change. A
// gap of over half a turn must contain the middle of the edge's own gap, so only the gap around
// angle zero is examined.
static double find_gap(const InternalEdgeSearch *search, const EdgeGap *edge, double start,
                       AngleRange *gap) {
  const TouchingFace *touches = search->touching_faces.items;
  double end = edge->length;
  TouchingFace from = {.angle = edge->start_angle};
  TouchingFace to = {.angle = edge->end_angle};
  for (size_t i = 0; i < search->touching_faces.count; i++) {
    if (touches[i].start > start) {
      end = fmin(end, touches[i].start);
    } else if (touches[i].end > start) {
      end = fmin(end, touches[i].end);
      TouchingFace *bound = touches[i].angle < 0 ? &from : &to;
      *bound = fabs(touches[i].angle) < fabs(bound->angle) ? touches[i] : *bound;
    }
  }
  double least = M_PI + RIDGE_MIN_BEND + edge->angle_error + from.slack + to.slack;
  *gap = to.angle - from.angle > least ? (AngleRange){from.angle, to.angle} : (AngleRange){0};
  return end;
}

bool internal_edges_narrow_gap(InternalEdgeSearch *search, EdgeGap *edge) {
  gather_touching_faces(search, edge);
  search->changes.count = 0;
  double shortest = shortest_of(edge);
  bool can_split = shortest < edge->length / 4;
  double free_length = 0;
  AngleRange widest = {0};
  AngleRange last = {NAN, NAN};
  double start = 0;
  while (start < edge->length) {
    search->steps_left -= (int64_t)search->touching_faces.count;
    if (search->steps_left <= 0) {
      return true;
    }
    AngleRange gap;
    double end = find_gap(search, edge, start, &gap);
    free_length += gap.to > gap.from ? end - start : 0;
    if (end - start > shortest) {
      widest = (AngleRange){fmin(widest.from, gap.from), fmax(widest.to, gap.to)};
      if (can_split && fabs(gap.from - last.from) + fabs(gap.to - last.to) > min_gap_change) {
        array_push(&search->changes, (double){start / edge->length});
      }
      last = gap;
    }
    start = end;
  }
  if (widest.to > widest.from) {
    edge->start_angle = widest.from;
    edge->end_angle = widest.to;
  }
  return widest.to > widest.from || free_length > edge->length / 2;
}
