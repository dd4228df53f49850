// A welded mesh: equal positions are one vertex, and each face has an area and appears once.
#ifndef JOUNCE_GEOMETRY_WELD_H
#define JOUNCE_GEOMETRY_WELD_H

#include "geometry/mesh.h"

typedef struct Face {
  uint32_t corners[3];
} Face;

typedef struct Weld {
  Vec3 *places; // no face uses a position that repeats an earlier one
  uint32_t place_count;
  Face *faces;
  uint32_t face_count;
} Weld;

// `shift` is added to every vertex. The mesh must have passed mesh_survey.
Weld weld_create(const Mesh *mesh, Point shift);
void weld_destroy(Weld *weld);

static inline Point weld_point(const Weld *weld, uint32_t vertex) {
  return point_of_vector(weld->places[vertex]);
}

#endif
