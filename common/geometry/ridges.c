#include "common/geometry/ridges.h"

#include <float.h>
#include <stdlib.h>

#include "common/geometry/bvh.h"
#include "common/geometry/internal_edges.h"

// Radians. Edges that bend less are not searched for touching faces: there are too many, and they
// are too gentle to catch on.
static const double min_searched_bend = 0.6;
// The budget of the search for internal edges. A town of separate boxes takes about 110 steps a
// face.
static const int64_t steps_per_face = 250;
static const int64_t min_steps = 20000000;
// The sine of the angle by which each edge must fall away behind a vertex.
static const double min_fall = RIDGE_MIN_BEND / 8;
enum { RELAXATION_STEPS = 24, MAX_INSERTION_SORT = 16 };

// One face's use of an edge that starts at the current vertex.
typedef struct VertexSpoke {
  uint32_t other; // the far end
  uint32_t third; // the face's remaining corner
  uint32_t face;
  uint32_t side;
  double angle; // at which the face leaves the edge
  double slack;
  Point along; // a unit vector
} VertexSpoke;

typedef struct RidgeFinder {
  const WeldedMesh *weld;
  LevelTriangle *triangles;
  double max_magnitude;
  const bool *vertex_filter;
  EdgeSplits *splits;
  uint32_t *starts;  // by vertex, in `corners`
  uint32_t *corners; // 3 * face + corner
  Bytes spokes;
  CookProgress *progress;
  InternalEdgeSearch internal_edges;
} RidgeFinder;

static void list_corners(RidgeFinder *finder) {
  const WeldedMesh *weld = finder->weld;
  uint32_t total = 3 * weld->face_count;
  finder->starts = memory_zeroed(weld->vertex_count + 1, sizeof *finder->starts);
  finder->corners = memory_zeroed(total, sizeof *finder->corners);
  for (uint32_t i = 0; i < total; i++) {
    finder->starts[weld->faces[i / 3].corners[i % 3]]++;
  }
  for (uint32_t i = 0; i < weld->vertex_count; i++) {
    finder->starts[i + 1] += finder->starts[i];
  }
  for (uint32_t i = total; i-- > 0;) {
    finder->corners[--finder->starts[weld->faces[i / 3].corners[i % 3]]] = i;
  }
}

static int compare_spokes(const void *left, const void *right) {
  const VertexSpoke *a = left;
  const VertexSpoke *b = right;
  if (a->other != b->other) {
    return a->other < b->other ? -1 : 1;
  }
  if (a->angle != b->angle) {
    return a->angle < b->angle ? -1 : 1;
  }
  return (a->face > b->face) - (a->face < b->face);
}

static void sort_spokes(VertexSpoke *spokes, uint32_t count) {
  if (count > MAX_INSERTION_SORT) {
    qsort(spokes, count, sizeof *spokes, compare_spokes);
    return;
  }
  for (uint32_t i = 1; i < count; i++) {
    VertexSpoke spoke = spokes[i];
    uint32_t at = i;
    for (; at > 0 && compare_spokes(&spokes[at - 1], &spoke) > 0; at--) {
      spokes[at] = spokes[at - 1];
    }
    spokes[at] = spoke;
  }
}

// Lists the spokes of a vertex, sorted by their far ends.
static VertexSpoke *list_spokes(RidgeFinder *finder, uint32_t vertex, uint32_t *count) {
  *count = 2 * (finder->starts[vertex + 1] - finder->starts[vertex]);
  finder->spokes.size = 0;
  VertexSpoke *spokes = (VertexSpoke *)bytes_extend(&finder->spokes, *count * sizeof *spokes);
  for (uint32_t i = 0; i < *count; i += 2) {
    uint32_t corner = finder->corners[finder->starts[vertex] + i / 2];
    const uint32_t *corners = finder->weld->faces[corner / 3].corners;
    uint32_t next = corners[(corner + 1) % 3];
    uint32_t last = corners[(corner + 2) % 3];
    spokes[i] = (VertexSpoke){.other = next, .third = last, .face = corner / 3, .side = corner % 3};
    spokes[i + 1] =
        (VertexSpoke){.other = last, .third = next, .face = corner / 3, .side = (corner + 2) % 3};
  }
  sort_spokes(spokes, *count);
  return spokes;
}

uint32_t ridge_pack(Point direction, double cone) {
  Point flat =
      point_scaled(direction, 1 / (fabs(direction.x) + fabs(direction.y) + fabs(direction.z)));
  double x = flat.y < 0 ? copysign(1 - fabs(flat.z), flat.x) : flat.x;
  double z = flat.y < 0 ? copysign(1 - fabs(flat.x), flat.z) : flat.z;
  uint32_t word = (uint32_t)((x + 1) * RIDGE_DIRECTION_STEPS + 0.5) |
                  (uint32_t)((z + 1) * RIDGE_DIRECTION_STEPS + 0.5) << 12U;
  cone += point_length(point_sub(point_of_vector(ridge_direction(word)), direction));
  return word | (uint32_t)clamp_double(ceil(255 * sqrt(cone / M_PI)), 1, 255) << 24U;
}

static Point edge_direction(const EdgeGap *edge, double angle) {
  return point_add_scaled(point_scaled(edge->zero_direction, cos(angle)), edge->quarter_direction,
                          sin(angle));
}

// Moves the spokes whose faces are not slivers to the front, by rising angle. Returns their count.
static uint32_t measure_angles(const WeldedMesh *weld, EdgeGap *edge, VertexSpoke *spokes,
                               uint32_t count) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < count; i++) {
    VertexSpoke spoke = spokes[i];
    Point out =
        point_project_on_plane(point_sub(weld_point(weld, spoke.third), edge->start), edge->axis);
    double height = point_length(out);
    if (height <= SLIVER_ERROR_FACTOR * edge->rounding_error) {
      continue;
    }
    if (kept == 0) {
      edge->zero_direction = point_scaled(out, 1 / height);
      edge->quarter_direction = point_cross(edge->axis, edge->zero_direction);
    } else {
      spoke.angle =
          atan2(point_dot(out, edge->quarter_direction), point_dot(out, edge->zero_direction));
    }
    spoke.slack = 2 * edge->rounding_error / height;
    spokes[i] = spokes[kept];
    spokes[kept++] = spoke;
  }
  sort_spokes(spokes, kept);
  return kept;
}

static void find_edge_ridge(RidgeFinder *finder, uint32_t vertex, VertexSpoke *spokes,
                            uint32_t count) {
  const WeldedMesh *weld = finder->weld;
  EdgeGap edge = {.ends = {vertex, spokes->other}, .start = weld_point(weld, vertex)};
  edge.length = point_length(point_sub(weld_point(weld, spokes->other), edge.start));
  edge.axis = spokes->along;
  float reach = v3_max_component(
      v3_max(v3_abs(weld->positions[vertex]), v3_abs(weld->positions[edge.ends[1]])));
  edge.rounding_error = FLT_EPSILON / 2 * (reach + finder->max_magnitude);

  uint32_t faces = count;
  count = measure_angles(weld, &edge, spokes, faces);
  double gap = 0;
  double middle = 0;
  for (uint32_t i = 0; i < count; i++) {
    const VertexSpoke *next = &spokes[(i + 1) % count];
    double between = next->angle - spokes[i].angle + (i + 1 == count ? 2 * M_PI : 0);
    if (between > gap) {
      gap = between;
      middle = spokes[i].angle + gap / 2;
      edge.angle_error = spokes[i].slack + next->slack;
    }
  }
  if (gap <= M_PI + RIDGE_MIN_BEND + edge.angle_error || edge.length == 0) {
    return;
  }
  edge.zero_direction = edge_direction(&edge, middle);
  edge.quarter_direction = point_cross(edge.axis, edge.zero_direction);
  edge.start_angle = -gap / 2;
  edge.end_angle = gap / 2;
  Point direction = edge.zero_direction;
  if (gap >= M_PI + min_searched_bend) {
    if (!internal_edges_narrow_gap(&finder->internal_edges, &edge)) {
      return;
    }
    direction = edge_direction(&edge, (edge.start_angle + edge.end_angle) / 2);
    const InternalEdgeSearch *search = &finder->internal_edges;
    if (finder->splits != NULL) {
      edge_splits_add(finder->splits, weld, edge.ends, faces, search->changes.items,
                      (uint32_t)search->changes.count);
    }
  }
  finder->triangles[spokes->face].ridges[spokes->side] =
      ridge_pack(direction, (edge.end_angle - edge.start_angle - M_PI) / 2);
}

static uint32_t spoke_ridge(const RidgeFinder *finder, const VertexSpoke *spoke) {
  return finder->triangles[spoke->face].ridges[spoke->side];
}

// Turns `direction` until every edge falls away behind it, by Motzkin and Schoenberg's relaxation
// method.
static bool relax_direction(const VertexSpoke *spokes, uint32_t count, Point *direction) {
  for (int step = 0; step < RELAXATION_STEPS; step++) {
    *direction = point_unit(*direction);
    uint32_t worst = 0;
    double rise = -1;
    for (uint32_t i = 0; i < count; i++) {
      double own = point_dot(spokes[i].along, *direction);
      worst = own > rise ? i : worst;
      rise = own > rise ? own : rise;
    }
    if (rise < -min_fall) {
      return true;
    }
    *direction = point_add_scaled(*direction, spokes[worst].along, -1.5 * (rise + 2 * min_fall));
  }
  return false;
}

// The cosine of the widest angle from `direction` to the arc of normals around a ridge edge.
static double cosine_to_arc(Point direction, Point along, uint32_t word) {
  Point middle = point_of_vector(ridge_direction(word));
  double cone = ridge_cone(word);
  double ahead = point_dot(direction, middle);
  double aside = fabs(point_dot(direction, point_cross(along, middle)));
  // An edge that sticks out on the surface's other side does not affect the vertex.
  return ahead < -0.5 ? 1 : ahead * cos(cone) - aside * sin(cone);
}

static uint32_t find_vertex_ridge(const RidgeFinder *finder, const VertexSpoke *spokes,
                                  uint32_t count) {
  Point direction = {0};
  const VertexSpoke *last = NULL;
  bool is_corner = false; // pieces that overlap may give one ridge twice
  for (uint32_t i = 0; i < count; i++) {
    uint32_t word = spoke_ridge(finder, &spokes[i]);
    if (word != 0) {
      direction =
          point_add_scaled(direction, point_of_vector(ridge_direction(word)), ridge_cone(word));
      is_corner |=
          last != NULL && point_length(point_cross(last->along, spokes[i].along)) > RIDGE_MIN_BEND;
      last = &spokes[i];
    }
  }
  if (!is_corner || !relax_direction(spokes, count, &direction)) {
    return 0;
  }
  double cosine = 1;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t word = spoke_ridge(finder, &spokes[i]);
    cosine = word != 0 ? fmin(cosine, cosine_to_arc(direction, spokes[i].along, word)) : cosine;
  }
  return ridge_pack(direction, acos(fmax(cosine, -1)));
}

static bool is_included(const RidgeFinder *finder, uint32_t vertex) {
  return finder->vertex_filter == NULL || finder->vertex_filter[vertex];
}

// Vertices are visited in the order of their first corners.
static bool is_visited_later(const RidgeFinder *finder, uint32_t vertex, uint32_t corner) {
  return is_included(finder, vertex) && finder->corners[finder->starts[vertex]] > corner;
}

static void visit(RidgeFinder *finder, uint32_t vertex, uint32_t corner) {
  uint32_t count = 0;
  VertexSpoke *spokes = list_spokes(finder, vertex, &count);
  Point position = weld_point(finder->weld, vertex);
  for (uint32_t first = 0, end = 0; first < count && cook_progress_is_wanted(finder->progress);
       first = end) {
    uint32_t other = spokes[first].other;
    Point along = point_unit(point_sub(weld_point(finder->weld, other), position));
    for (; end < count && spokes[end].other == other; end++) {
      spokes[end].along = along;
    }
    if (is_visited_later(finder, other, corner)) {
      find_edge_ridge(finder, vertex, spokes + first, end - first);
    }
  }
  finder->triangles[corner / 3].ridges[3 + corner % 3] = find_vertex_ridge(finder, spokes, count);
}

bool ridges_find(RidgeSearch search, CookProgress *progress) {
  const WeldedMesh *weld = search.weld;
  RidgeFinder finder = {
      weld,
      search.triangles,
      search.max_magnitude,
      search.vertex_filter,
      search.splits,
      .progress = progress,
      .internal_edges = {.weld = weld,
                         .nodes = search.nodes,
                         .steps_left = min_steps + steps_per_face * weld->face_count}};
  list_corners(&finder);
  uint32_t total = 3 * weld->face_count;
  bool wanted = true;
  for (uint32_t corner = 0; wanted && corner < total; corner++) {
    uint32_t vertex = weld->faces[corner / 3].corners[corner % 3];
    if (is_included(&finder, vertex) && finder.corners[finder.starts[vertex]] == corner) {
      visit(&finder, vertex, corner);
      wanted = cook_progress_report(progress,
                                    BVH_END_PERCENT + (99.0 - BVH_END_PERCENT) * corner / total);
    }
  }
  free(finder.starts);
  free(finder.corners);
  bytes_free(&finder.spokes);
  array_free(&finder.internal_edges.touching_faces);
  array_free(&finder.internal_edges.changes);
  return wanted;
}
