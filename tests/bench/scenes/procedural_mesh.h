// Meshes for the scenes, made from closed outlines. The caller frees both arrays.
#ifndef JOUNCE_TESTS_BENCH_SCENES_PROCEDURAL_MESH_H
#define JOUNCE_TESTS_BENCH_SCENES_PROCEDURAL_MESH_H

#include "common/geometry/mesh.h"

typedef struct ProceduralMesh {
  Bytes vertices;
  Bytes triangles;
} ProceduralMesh;

ProceduralMesh procedural_mesh_torus(double major, double minor, uint32_t side);
// Half a hollow ball, open upwards.
ProceduralMesh procedural_mesh_bowl(double radius, double thickness);
ProceduralMesh procedural_mesh_l_shape(float length, float width);

void procedural_mesh_free(ProceduralMesh *mesh);

#endif
