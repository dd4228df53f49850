#include "server/cooking/convex_hull.h"

#include <libqhull_r/poly_r.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/geometry/mesh.h"

// In halves of the longest side. Faces that are this near one plane are merged, which lets a box
// keep its six when its corners have been turned and rounded to floats.
static const double merge_distance = 2e-5;
// A thinner hull would be merged away.
static const double least_thickness = 4e-4;
// Qhull may add points that later turn out to lie in a face. So a hull counts as having too many
// vertices only if it still has after this many.
enum { TRIAL_POINTS = 8 * CONVEX_HULL_MAX_VERTICES };

// The points, moved and scaled to lie within 1 of the origin.
typedef struct HullInput {
  Point *points;
  size_t count;
  Point middle;
  double scale;
} HullInput;

typedef enum HullOutcome { HULL_FOUND, HULL_TOO_MANY, HULL_FLAT } HullOutcome;

static bool read_input(const Point *points, size_t count, HullInput *input, Status *status) {
  if (count < CONVEX_HULL_MIN_VERTICES || count > CONVEX_HULL_MAX_POINTS) {
    return status_fail(status, count < CONVEX_HULL_MIN_VERTICES ? STATUS_INVALID : STATUS_TOO_LARGE,
                       "points", "there are %zu, and a hull takes %u to %u", count,
                       CONVEX_HULL_MIN_VERTICES, CONVEX_HULL_MAX_POINTS);
  }
  ShapeMeasures bounds = {.low = points[0], .high = points[0]};
  for (size_t i = 0; i < count; i++) {
    if (!(point_length(points[i]) <= 2 * (double)MESH_MAX_COORDINATE)) {
      return status_fail(
          status, STATUS_INVALID, "points",
          "point %zu is (%g, %g, %g), and must be finite and within %g of the origin", i,
          points[i].x, points[i].y, points[i].z, 2 * (double)MESH_MAX_COORDINATE);
    }
    bounds.low = point_min(bounds.low, points[i]);
    bounds.high = point_max(bounds.high, points[i]);
  }
  Point extent = shape_measures_extent(&bounds);
  *input = (HullInput){NULL, count, shape_measures_middle(&bounds),
                       fmax(extent.x, fmax(extent.y, extent.z))};
  if (input->scale < 1e-12) {
    return status_fail(status, STATUS_INVALID, "points", "they are all in one place");
  }
  input->points = memory_resize(NULL, count, sizeof *points);
  for (size_t i = 0; i < count; i++) {
    input->points[i] = point_scaled(point_sub(points[i], input->middle), 1 / input->scale);
  }
  return true;
}

// Returns the vertex's number, and adds it if it is new. There must be room.
static uint8_t vertex_number(ConvexHull *hull, const double *coordinates) {
  Point point = {coordinates[0], coordinates[1], coordinates[2]};
  uint32_t number = 0;
  while (number < hull->vertex_count &&
         point_length(point_sub(hull->vertices[number], point)) > 0) {
    number++;
  }
  hull->vertices[number] = point;
  hull->vertex_count += number == hull->vertex_count;
  return (uint8_t)number;
}

// Returns false if the faces are more than a hull of that many vertices can have.
static bool read_faces(qhT *qh, ConvexHull *hull) {
  for (facetT *facet = qh->facet_list; facet != NULL && facet->next != NULL; facet = facet->next) {
    setT *ring = qh_facet3vertex(qh, facet);
    uint32_t count = (uint32_t)qh_setsize(qh, ring);
    bool fits = hull->face_count < CONVEX_HULL_MAX_FACES &&
                hull->corner_count + count <= sizeof hull->corners;
    if (fits) {
      hull->faces[hull->face_count++] =
          (HullFace){{facet->normal[0], facet->normal[1], facet->normal[2]},
                     .first_corner = hull->corner_count,
                     .corner_count = count};
      void **vertices = &ring->e[0].p;
      for (uint32_t i = 0; i < count; i++) {
        hull->corners[hull->corner_count++] = vertex_number(hull, ((vertexT *)vertices[i])->point);
      }
    }
    qh_settempfree(qh, &ring);
    if (!fits) {
      return false;
    }
  }
  return true;
}

// Adds the farthest point of all in each step, and at most `added` after the first four.
static HullOutcome run_qhull(const HullInput *input, uint32_t added, uint32_t max_vertices,
                             ConvexHull *hull) {
  char options[64];
  snprintf(options, sizeof options, "qhull Qs Q5 Q9 Q12 Pp C-%g TA%u", merge_distance, added);
  char *complaints = NULL;
  size_t complaint_bytes = 0;
  FILE *errors = open_memstream(&complaints, &complaint_bytes);
  qhT *qh = memory_zeroed(1, sizeof *qh);
  qh_zero(qh, errors);
  *hull = (ConvexHull){0};
  HullOutcome outcome = HULL_FLAT;
  if (qh_new_qhull(qh, 3, (int)input->count, &input->points->x, False, options, NULL, errors) ==
      0) {
    outcome = (uint32_t)qh->num_vertices <= max_vertices && read_faces(qh, hull) ? HULL_FOUND
                                                                                 : HULL_TOO_MANY;
  }
  int unfreed[2];
  qh_freeqhull(qh, !qh_ALL);
  qh_memfreeshort(qh, &unfreed[0], &unfreed[1]);
  free(qh);
  fclose(errors);
  free(complaints);
  return outcome;
}

static HullOutcome find_within(const HullInput *input, uint32_t max_vertices, ConvexHull *hull,
                               bool *is_simplified) {
  HullOutcome outcome = run_qhull(input, TRIAL_POINTS, max_vertices, hull);
  *is_simplified = outcome == HULL_TOO_MANY;
  return *is_simplified
             ? run_qhull(input, max_vertices - CONVEX_HULL_MIN_VERTICES, max_vertices, hull)
             : outcome;
}

// Sets the normal from the corners by Newell's method, and turns them to go round it anticlockwise.
static void fit_plane(ConvexHull *hull, HullFace *face) {
  Point sum = {0};
  for (uint32_t i = 0; i < face->corner_count; i++) {
    sum = point_add_scaled(sum,
                           point_cross(hull->vertices[convex_hull_corner(hull, face, i)],
                                       hull->vertices[convex_hull_corner(hull, face, i + 1)]),
                           0.5);
  }
  bool is_reversed = point_dot(sum, face->normal) < 0;
  uint8_t *corners = hull->corners + face->first_corner;
  for (uint32_t i = 0; is_reversed && i < face->corner_count / 2; i++) {
    uint8_t corner = corners[i];
    corners[i] = corners[face->corner_count - 1 - i];
    corners[face->corner_count - 1 - i] = corner;
  }
  face->area = point_length(sum);
  face->normal =
      face->area > 0 ? point_scaled(sum, (is_reversed ? -1 : 1) / face->area) : face->normal;
  face->offset = -INFINITY;
  for (uint32_t i = 0; i < hull->vertex_count; i++) {
    face->offset = fmax(face->offset, point_dot(face->normal, hull->vertices[i]));
  }
}

static int compare_areas(const void *left, const void *right) {
  const HullFace *one = left;
  const HullFace *other = right;
  return one->area != other->area ? (one->area > other->area ? -1 : 1)
                                  : (int)one->first_corner - (int)other->first_corner;
}

// Puts the vertices back in the points' units, from the middle of their own bounds.
static void measure(const HullInput *input, ConvexHull *hull) {
  ShapeMeasures own = {.low = hull->vertices[0], .high = hull->vertices[0]};
  Point mean = {0};
  for (uint32_t i = 0; i < hull->vertex_count; i++) {
    own.low = point_min(own.low, hull->vertices[i]);
    own.high = point_max(own.high, hull->vertices[i]);
    mean = point_add_scaled(mean, hull->vertices[i], 1.0 / hull->vertex_count);
  }
  Point shift = shape_measures_middle(&own);
  Point middle = point_add_scaled(input->middle, shift, input->scale);
  Point extent = point_scaled(shape_measures_extent(&own), input->scale);
  for (uint32_t i = 0; i < hull->vertex_count; i++) {
    hull->vertices[i] = point_scaled(point_sub(hull->vertices[i], shift), input->scale);
  }
  hull->measures = (ShapeMeasures){.low = point_sub(middle, extent),
                                   .high = point_add_scaled(middle, extent, 1)};
  for (HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
    fit_plane(hull, face);
    for (uint32_t i = 2; i < face->corner_count; i++) {
      const Point corners[] = {point_scaled(point_sub(mean, shift), input->scale),
                               hull->vertices[convex_hull_corner(hull, face, 0)],
                               hull->vertices[convex_hull_corner(hull, face, i - 1)],
                               hull->vertices[convex_hull_corner(hull, face, i)]};
      ShapeMeasures part = shape_measures_of_tetrahedron(corners);
      shape_measures_add(&hull->measures, &part, quat_of(v3_all(0), 1), (Point){0}, 1);
    }
  }
  hull->measures.center_of_mass = point_add_scaled(hull->measures.center_of_mass, middle, 1);
  qsort(hull->faces, hull->face_count, sizeof *hull->faces, compare_areas);
}

// The distance from a face of a point that is `height` over its plane.
static double face_distance(const ConvexHull *hull, const HullFace *face, Point point,
                            double height) {
  double nearest = INFINITY;
  bool is_over = true;
  for (uint32_t i = 0; i < face->corner_count; i++) {
    Point start = hull->vertices[convex_hull_corner(hull, face, i)];
    Point edge = point_sub(hull->vertices[convex_hull_corner(hull, face, i + 1)], start);
    Point away = point_sub(point, start);
    double along = clamp_double(point_dot(away, edge) / point_dot(edge, edge), 0, 1);
    nearest = fmin(nearest, point_length(point_add_scaled(away, edge, -along)));
    is_over = is_over && point_dot(point_cross(edge, away), face->normal) >= 0;
  }
  return is_over ? height : nearest;
}

static double farthest_outside(const ConvexHull *hull, const Point *points, size_t count) {
  Point middle = shape_measures_middle(&hull->measures);
  double farthest = 0;
  for (size_t i = 0; i < count; i++) {
    Point point = point_sub(points[i], middle);
    double nearest = INFINITY;
    for (const HullFace *face = hull->faces;
         face < hull->faces + hull->face_count && nearest > farthest; face++) {
      double height = point_dot(face->normal, point) - face->offset;
      nearest = height > 0 ? fmin(nearest, face_distance(hull, face, point, height)) : nearest;
    }
    farthest = isfinite(nearest) ? fmax(farthest, nearest) : farthest;
  }
  return farthest;
}

// The least of its widths along the normals of its faces.
static double thickness_of(const ConvexHull *hull) {
  double least = INFINITY;
  for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
    double lowest = INFINITY;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
      lowest = fmin(lowest, point_dot(face->normal, hull->vertices[i]));
    }
    least = fmin(least, face->offset - lowest);
  }
  return least;
}

bool convex_hull_find(const Point *points, size_t count, uint32_t max_vertices, ConvexHull *hull,
                      Status *status) {
  HullInput input = {0};
  if (!status_check_range(status, "max_vertices", max_vertices, CONVEX_HULL_MIN_VERTICES,
                          CONVEX_HULL_MAX_VERTICES) ||
      !read_input(points, count, &input, status)) {
    return false;
  }
  bool is_simplified = false;
  bool is_solid = find_within(&input, max_vertices, hull, &is_simplified) == HULL_FOUND;
  free(input.points);
  if (is_solid) {
    measure(&input, hull);
    is_solid = thickness_of(hull) >= least_thickness * input.scale && hull->measures.volume > 0;
  }
  if (!is_solid) {
    return status_fail(
        status, STATUS_INVALID, "points",
        "they lie in a plane or on a line, and a hull that is %g long must be at least %g thick",
        2 * input.scale, least_thickness * input.scale);
  }
  hull->error = is_simplified ? farthest_outside(hull, points, count) : 0;
  return true;
}

void convex_hull_write_vertices(const ConvexHull *hull, double *coordinates) {
  for (size_t i = 0; i < hull->vertex_count; i++) {
    Point vertex = point_add_scaled(hull->vertices[i], shape_measures_middle(&hull->measures), 1);
    memcpy(coordinates + 3 * i, &vertex, sizeof vertex);
  }
}
