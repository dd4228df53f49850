// A soup of triangles as people export it: with holes, overlaps, split vertices and flipped faces.
#ifndef JOUNCE_COMMON_GEOMETRY_MESH_H
#define JOUNCE_COMMON_GEOMETRY_MESH_H

#include "common/base/memory.h"
#include "common/base/status.h"
#include "common/geometry/point.h"

#define MESH_MAX_TRIANGLES 4000000
#define MESH_MAX_VERTICES (3 * MESH_MAX_TRIANGLES)
#define MESH_MAX_COORDINATE 1e9f

// It does not own its arrays.
typedef struct Mesh {
  const Vec3 *vertices;
  uint32_t vertex_count;
  uint32_t (*triangles)[3];
  uint32_t triangle_count;
} Mesh;

// A view of packed vertices and triangles, which must be within the limits.
Mesh mesh_of_bytes(const Bytes *vertices, const Bytes *triangles);

// The bounds and areas of a mesh's triangles. Unused vertices do not count.
typedef struct MeshMeasures {
  Vec3 low;
  Vec3 high;
  double area;
  double projected_areas[3]; // the area as seen along each axis
} MeshMeasures;

// Refuses a mesh with a bad index or coordinate, or with no area.
bool mesh_measure(const Mesh *mesh, MeshMeasures *measures, Status *status);

// Flips faces so that neighbours have the same winding. In each connected patch the winding of the
// majority wins, so the wall of a cavity still faces inwards. Returns whether any face was flipped.
bool mesh_unify_winding(Mesh *mesh);

#endif
