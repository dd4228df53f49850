// A welded mesh: equal positions are one vertex, and each face has an area and appears once.
#ifndef JOUNCE_COMMON_GEOMETRY_WELD_H
#define JOUNCE_COMMON_GEOMETRY_WELD_H

#include "common/geometry/mesh.h"

typedef struct WeldedFace {
  uint32_t corners[3];
} WeldedFace;

typedef struct WeldedMesh {
  Vec3 *positions; // no face uses a position that repeats an earlier one
  uint32_t vertex_count;
  WeldedFace *faces;
  uint32_t *sources; // for each face, the triangle of the mesh that it comes from
  uint32_t face_count;
} WeldedMesh;

// `shift` is added to every vertex. The mesh must have passed mesh_measure.
WeldedMesh weld_create(const Mesh *mesh, Point shift);
void weld_destroy(WeldedMesh *weld);

static inline Point weld_point(const WeldedMesh *weld, uint32_t vertex) {
  return point_of_vector(weld->positions[vertex]);
}

#endif
