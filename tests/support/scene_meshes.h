// Triangle meshes whose surfaces and mass properties have formulas.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_MESHES_H
#define JOUNCE_TESTS_SUPPORT_SCENE_MESHES_H

#include <stdint.h>

#include "tests/support/scene_math.h"

typedef struct SceneMesh {
  int vertex_count;
  int triangle_count;
  Vec *vertices;
  uint32_t (*triangles)[3];
} SceneMesh;

// Its arrays are zeroed, for the caller to fill.
SceneMesh scene_mesh_allocate(int vertex_count, int triangle_count);
// Either mesh may be all zeros, which is empty.
SceneMesh scene_mesh_join(SceneMesh first, SceneMesh second);
// A copy that is scaled about the origin, and then moved.
SceneMesh scene_mesh_transform(SceneMesh mesh, double scale, Vec shift);
SceneMesh scene_mesh_read(const char *path);

SceneMesh scene_mesh_box(Vec size, Vec center);
// Turns a closed outline about the Y axis in `segments` steps. A point's x is its radius.
SceneMesh scene_mesh_revolve(const Vec *outline, int count, int segments);
// It lies flat, about the Y axis.
SceneMesh scene_mesh_torus(double major_radius, double minor_radius, int segments);
// The lower half of a hollow ball.
SceneMesh scene_mesh_bowl(double radius, double thickness);
// Two bars along +X and +Y, which share the cube at the origin.
SceneMesh scene_mesh_l_shape(double length, double width);
// A lopsided figure of blocks, with its origin at the feet.
SceneMesh scene_mesh_humanoid(void);

// A flat grid from the origin along +X and +Z, with its vertices row after row. Inner vertices are
// moved at random by up to `jitter` cells, and each triangle faces up or down at random.
SceneMesh scene_mesh_sheet(double width, double length, double cell_size, double jitter);

#endif
