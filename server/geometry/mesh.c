#include "geometry/mesh.h"

#include <stdlib.h>

#include "base/memory.h"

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

bool mesh_survey(const Mesh *mesh, MeshSurvey *survey, Status *status) {
  if (!check_vertices(mesh, status)) {
    return false;
  }
  MeshSurvey sum = {.low = v3_all(INFINITY), .high = v3_all(-INFINITY)};
  for (uint32_t i = 0; i < mesh->triangle_count; i++) {
    if (!check_triangle(mesh, i, status)) {
      return false;
    }
    Vec3 a = mesh->vertices[mesh->triangles[i][0]];
    Vec3 b = mesh->vertices[mesh->triangles[i][1]];
    Vec3 c = mesh->vertices[mesh->triangles[i][2]];
    Point normal = point_of_vector(v3_abs(v3_cross(v3_sub(b, a), v3_sub(c, a))));
    double area = sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z) / 2;
    if (area > 0) {
      sum.low = v3_min(sum.low, v3_min(a, v3_min(b, c)));
      sum.high = v3_max(sum.high, v3_max(a, v3_max(b, c)));
      sum.area += area;
      sum.shadows[0] += normal.x / 2;
      sum.shadows[1] += normal.y / 2;
      sum.shadows[2] += normal.z / 2;
    }
  }
  *survey = sum;
  return sum.area > 0 ||
         status_fail(status, STATUS_INVALID, "triangles", "none of them has an area");
}

// A face's use of an edge. An edge is known by a hash of its ends' places, whatever their indices.
typedef struct Side {
  uint64_t edge;
  uint32_t face;
  bool forward;
} Side;

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
  return hash ^ hash >> 29U;
}

static uint64_t hash_place(Vec3 place) {
  place = v3_add(place, v3_all(0)); // -0 becomes 0
  uint32_t bits[3];
  memcpy(bits, &place, sizeof bits);
  return mix(mix(mix(1, bits[0]), bits[1]), bits[2]);
}

static int compare_sides(const void *left, const void *right) {
  const Side *a = left;
  const Side *b = right;
  if (a->edge != b->edge) {
    return a->edge < b->edge ? -1 : 1;
  }
  return (a->face > b->face) - (a->face < b->face);
}

// Sorted by edge. The caller frees them.
static Side *list_sides(const Mesh *mesh, size_t *count) {
  Side *sides = memory_resize(NULL, 3 * (size_t)mesh->triangle_count, sizeof *sides);
  *count = 0;
  for (uint32_t face = 0; face < mesh->triangle_count; face++) {
    uint64_t ends[3];
    for (int corner = 0; corner < 3; corner++) {
      ends[corner] = hash_place(mesh->vertices[mesh->triangles[face][corner]]);
    }
    bool collapsed = ends[0] == ends[1] || ends[1] == ends[2] || ends[2] == ends[0];
    for (int corner = 0; corner < 3 && !collapsed; corner++) {
      uint64_t from = ends[corner];
      uint64_t to = ends[(corner + 1) % 3];
      sides[(*count)++] =
          (Side){from < to ? mix(mix(1, from), to) : mix(mix(1, to), from), face, from < to};
    }
  }
  qsort(sides, *count, sizeof *sides, compare_sides);
  return sides;
}

// Faces in a forest, each marked with whether it is turned against its parent.
typedef struct Patch {
  uint32_t parent;
  bool turned;
  int32_t majority; // at a root: the faces that agree with it, less those that do not
} Patch;

// Returns the root, and whether the face is turned against it. Halves the path as it goes.
static uint32_t find_root(Patch *patches, uint32_t face, bool *turned) {
  *turned = false;
  while (patches[face].parent != face) {
    Patch parent = patches[patches[face].parent];
    patches[face].turned ^= parent.turned;
    patches[face].parent = parent.parent;
    *turned ^= patches[face].turned;
    face = parent.parent;
  }
  return face;
}

// Faces that agree run along their shared edge in opposite directions.
static void join(Patch *patches, Side one, Side other) {
  bool one_turned = false;
  bool other_turned = false;
  uint32_t root = find_root(patches, one.face, &one_turned);
  uint32_t branch = find_root(patches, other.face, &other_turned);
  if (root != branch) {
    bool turned = one_turned ^ other_turned ^ (one.forward == other.forward);
    patches[branch].parent = root;
    patches[branch].turned = turned;
    patches[root].majority += turned ? -patches[branch].majority : patches[branch].majority;
  }
}

bool mesh_agree_faces(Mesh *mesh) {
  Patch *patches = memory_zeroed(mesh->triangle_count, sizeof *patches);
  for (uint32_t face = 0; face < mesh->triangle_count; face++) {
    patches[face] = (Patch){face, false, 1};
  }
  size_t count = 0;
  Side *sides = list_sides(mesh, &count);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && sides[end].edge == sides[first].edge) {
      end++;
    }
    // Where three or more faces meet, none says which way another should face.
    if (end - first == 2) {
      join(patches, sides[first], sides[first + 1]);
    }
  }
  free(sides);

  bool any = false;
  for (uint32_t face = 0; face < mesh->triangle_count; face++) {
    bool turned = false;
    uint32_t root = find_root(patches, face, &turned);
    if (turned != (patches[root].majority < 0)) {
      uint32_t first = mesh->triangles[face][0];
      mesh->triangles[face][0] = mesh->triangles[face][1];
      mesh->triangles[face][1] = first;
      any = true;
    }
  }
  free(patches);
  return any;
}

Mesh mesh_of_bytes(const Bytes *vertices, const Bytes *triangles) {
  return (Mesh){(const Vec3 *)vertices->data, (uint32_t)(vertices->size / sizeof(Vec3)),
                (uint32_t(*)[3])triangles->data, (uint32_t)(triangles->size / sizeof(uint32_t[3]))};
}
