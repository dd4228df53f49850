#include "common/geometry/mesh.h"

#include <stdlib.h>

#include "common/base/memory.h"

static bool check_triangle(const Mesh *mesh, uint32_t triangle, Status *status) {
  for (int corner = 0; corner < 3; corner++) {
    uint32_t index = mesh->triangles[triangle][corner];
    if (index >= mesh->vertex_count) {
      return status_fail(status, STATUS_INVALID, "triangles",
                         "triangle %u names vertex %u, and there are %u", triangle, index,
                         mesh->vertex_count);
    }
  }
  return true;
}

static bool check_vertices(const Mesh *mesh, Status *status) {
  const float *numbers = (const float *)mesh->vertices;
  for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
    if (!(fabsf(numbers[i]) <= MESH_MAX_COORDINATE)) {
      return status_fail(status, STATUS_INVALID, "vertices",
                         "%g in vertex %zu is outside -%g to %g", (double)numbers[i], i / 3,
                         (double)MESH_MAX_COORDINATE, (double)MESH_MAX_COORDINATE);
    }
  }
  return true;
}

bool mesh_measure(const Mesh *mesh, MeshMeasures *measures, Status *status) {
  if (!check_vertices(mesh, status)) {
    return false;
  }
  MeshMeasures sum = {.low = v3_all(INFINITY), .high = v3_all(-INFINITY)};
  for (uint32_t i = 0; i < mesh->triangle_count; i++) {
    if (!check_triangle(mesh, i, status)) {
      return false;
    }
    Vec3 a = mesh->vertices[mesh->triangles[i][0]];
    Vec3 b = mesh->vertices[mesh->triangles[i][1]];
    Vec3 c = mesh->vertices[mesh->triangles[i][2]];
    Point normal = point_of_vector(v3_abs(v3_cross(v3_sub(b, a), v3_sub(c, a))));
    double area = point_length(normal) / 2;
    if (area > 0) {
      sum.low = v3_min(sum.low, v3_min(a, v3_min(b, c)));
      sum.high = v3_max(sum.high, v3_max(a, v3_max(b, c)));
      sum.area += area;
      sum.projected_areas[0] += normal.x / 2;
      sum.projected_areas[1] += normal.y / 2;
      sum.projected_areas[2] += normal.z / 2;
    }
  }
  *measures = sum;
  return sum.area > 0 ||
         status_fail(status, STATUS_INVALID, "triangles", "none of them has an area");
}

// One face's use of an edge. An edge is identified by a hash of its ends' positions, whatever their
// indices.
typedef struct HalfEdge {
  uint64_t edge;
  uint32_t face;
  bool forward;
} HalfEdge;

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
  return hash ^ hash >> 29U;
}

static uint64_t hash_position(Vec3 position) {
  position = v3_add(position, v3_all(0)); // -0 becomes 0
  uint32_t bits[3];
  memcpy(bits, &position, sizeof bits);
  return mix(mix(mix(1, bits[0]), bits[1]), bits[2]);
}

static int compare_half_edges(const void *left, const void *right) {
  const HalfEdge *a = left;
  const HalfEdge *b = right;
  if (a->edge != b->edge) {
    return a->edge < b->edge ? -1 : 1;
  }
  return (a->face > b->face) - (a->face < b->face);
}

// Sorted by edge. The caller frees them.
static HalfEdge *list_half_edges(const Mesh *mesh, size_t *count) {
  HalfEdge *half_edges = memory_resize(NULL, 3 * (size_t)mesh->triangle_count, sizeof *half_edges);
  *count = 0;
  for (uint32_t face = 0; face < mesh->triangle_count; face++) {
    uint64_t ends[3];
    for (int corner = 0; corner < 3; corner++) {
      ends[corner] = hash_position(mesh->vertices[mesh->triangles[face][corner]]);
    }
    bool collapsed = ends[0] == ends[1] || ends[1] == ends[2] || ends[2] == ends[0];
    for (int corner = 0; corner < 3 && !collapsed; corner++) {
      uint64_t from = ends[corner];
      uint64_t to = ends[(corner + 1) % 3];
      half_edges[(*count)++] =
          (HalfEdge){from < to ? mix(mix(1, from), to) : mix(mix(1, to), from), face, from < to};
    }
  }
  qsort(half_edges, *count, sizeof *half_edges, compare_half_edges);
  return half_edges;
}

// A face in a union-find forest, marked with whether it is flipped relative to its parent.
typedef struct WindingNode {
  uint32_t parent;
  bool flipped;
  int32_t majority; // at a root: the faces that agree with the root, less those that do not
} WindingNode;

// Returns the root, and gives whether the face is flipped relative to it. Uses path halving.
static uint32_t find_root(WindingNode *nodes, uint32_t face, bool *flipped) {
  *flipped = false;
  while (nodes[face].parent != face) {
    WindingNode parent = nodes[nodes[face].parent];
    nodes[face].flipped ^= parent.flipped;
    nodes[face].parent = parent.parent;
    *flipped ^= nodes[face].flipped;
    face = parent.parent;
  }
  return face;
}

// Faces that agree run along their shared edge in opposite directions.
static void join(WindingNode *nodes, HalfEdge one, HalfEdge other) {
  bool one_flipped = false;
  bool other_flipped = false;
  uint32_t root = find_root(nodes, one.face, &one_flipped);
  uint32_t branch = find_root(nodes, other.face, &other_flipped);
  if (root != branch) {
    bool flipped = one_flipped ^ other_flipped ^ (one.forward == other.forward);
    nodes[branch].parent = root;
    nodes[branch].flipped = flipped;
    nodes[root].majority += flipped ? -nodes[branch].majority : nodes[branch].majority;
  }
}

bool mesh_unify_winding(Mesh *mesh) {
  WindingNode *nodes = memory_zeroed(mesh->triangle_count, sizeof *nodes);
  for (uint32_t face = 0; face < mesh->triangle_count; face++) {
    nodes[face] = (WindingNode){face, false, 1};
  }
  size_t count = 0;
  HalfEdge *half_edges = list_half_edges(mesh, &count);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && half_edges[end].edge == half_edges[first].edge) {
      end++;
    }
    // Where three or more faces meet, none says which way another should face.
    if (end - first == 2) {
      join(nodes, half_edges[first], half_edges[first + 1]);
    }
  }
  free(half_edges);

  bool any = false;
  for (uint32_t face = 0; face < mesh->triangle_count; face++) {
    bool flipped = false;
    uint32_t root = find_root(nodes, face, &flipped);
    if (flipped != (nodes[root].majority < 0)) {
      uint32_t first = mesh->triangles[face][0];
      mesh->triangles[face][0] = mesh->triangles[face][1];
      mesh->triangles[face][1] = first;
      any = true;
    }
  }
  free(nodes);
  return any;
}

Mesh mesh_of_bytes(const Bytes *vertices, const Bytes *triangles) {
  return (Mesh){(const Vec3 *)vertices->data, (uint32_t)(vertices->size / sizeof(Vec3)),
                (uint32_t(*)[3])triangles->data, (uint32_t)(triangles->size / sizeof(uint32_t[3]))};
}
