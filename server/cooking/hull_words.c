#include "server/cooking/hull_words.h"

#include <stdlib.h>

#include "common/geometry/ridges.h"

typedef struct HullEdge {
  uint32_t ends; // a byte for each vertex
  uint32_t cone;
  double length;
} HullEdge;

static bool face_has_vertex(const ConvexHull *hull, const HullFace *face, uint32_t vertex) {
  return memchr(hull->corners + face->first_corner, (int)vertex, face->corner_count) != NULL;
}

static double angle_between(Point one, Point other) {
  return atan2(point_length(point_cross(one, other)), point_dot(one, other));
}

// The cone around the normals of the faces that have both vertices, which may be the same.
static uint32_t normal_cone(const ConvexHull *hull, uint32_t one, uint32_t other) {
  Point normals[CONVEX_HULL_MAX_FACES];
  uint32_t count = 0;
  Point sum = {0};
  for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
    if (face_has_vertex(hull, face, one) && face_has_vertex(hull, face, other)) {
      normals[count++] = face->normal;
      sum = point_add_scaled(sum, face->normal, 1);
    }
  }
  double cone = 0;
  for (uint32_t i = 0; i < count; i++) {
    cone = fmax(cone, angle_between(sum, normals[i]));
  }
  return ridge_pack(point_unit(sum), cone);
}

static int compare_lengths(const void *left, const void *right) {
  const HullEdge *one = left;
  const HullEdge *other = right;
  return one->length != other->length ? (one->length > other->length ? -1 : 1)
                                      : (int)one->ends - (int)other->ends;
}

// `edges` has room for an edge at each corner. Returns how many there are.
static uint32_t list_edges(const ConvexHull *hull, HullEdge *edges) {
  uint32_t count = 0;
  for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
    for (uint32_t i = 0; i < face->corner_count; i++) {
      uint32_t from = convex_hull_corner(hull, face, i);
      uint32_t to = convex_hull_corner(hull, face, i + 1);
      if (from < to) {
        edges[count++] =
            (HullEdge){from | to << 8U, normal_cone(hull, from, to),
                       point_length(point_sub(hull->vertices[from], hull->vertices[to]))};
      }
    }
  }
  qsort(edges, count, sizeof *edges, compare_lengths);
  return min_uint(count, CONVEX_HULL_MAX_EDGES);
}

static void append_quad(Bytes *words, Point vector, uint32_t word) {
  bytes_append(words, &(ShapeQuad){vector_of_point(vector), word}, sizeof(ShapeQuad));
}

uint32_t hull_words_append(const ConvexHull *hull, double scale, Bytes *words) {
  Point centroid = point_sub(hull->measures.center_of_mass, shape_measures_middle(&hull->measures));
  double inner_radius = INFINITY;
  for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
    inner_radius = fmin(inner_radius, face->offset - point_dot(face->normal, centroid));
  }
  append_quad(words, point_scaled(centroid, scale), bits_of_float((float)(inner_radius * scale)));
  for (uint32_t i = 0; i < convex_hull_padded(hull->vertex_count); i++) {
    uint32_t vertex = min_uint(i, hull->vertex_count - 1);
    append_quad(words, point_scaled(hull->vertices[vertex], scale),
                normal_cone(hull, vertex, vertex));
  }
  for (uint32_t i = 0; i < convex_hull_padded(hull->face_count); i++) {
    const HullFace *face = &hull->faces[min_uint(i, hull->face_count - 1)];
    append_quad(words, face->normal, bits_of_float((float)(face->offset * scale)));
  }
  for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
    bytes_append(words, &(uint32_t){face->first_corner | face->corner_count << 16U},
                 sizeof(uint32_t));
  }
  HullEdge edges[sizeof hull->corners];
  uint32_t edge_count = list_edges(hull, edges);
  for (uint32_t i = 0; i < edge_count; i++) {
    const uint32_t edge[] = {edges[i].ends, edges[i].cone};
    bytes_append(words, edge, sizeof edge);
  }
  bytes_append(words, hull->corners, hull->corner_count);
  bytes_extend_zeroed(words, sizeof(ShapeQuad) - words->size % sizeof(ShapeQuad));
  return hull->vertex_count | hull->face_count << 8U | edge_count << 16U;
}
