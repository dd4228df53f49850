// Meshes for the scenes, made from closed outlines. The caller frees both arrays.
#ifndef JOUNCE_TESTS_BENCH_OUTLINES_H
#define JOUNCE_TESTS_BENCH_OUTLINES_H

#include "common/geometry/mesh.h"

typedef struct OwnMesh {
  Bytes vertices;
  Bytes triangles;
} OwnMesh;

OwnMesh outline_torus(double major, double minor, uint32_t side);
// Half a hollow ball, open upwards.
OwnMesh outline_bowl(double radius, double thickness);
OwnMesh outline_l_shape(float length, float width);

void own_mesh_free(OwnMesh *mesh);

#endif
