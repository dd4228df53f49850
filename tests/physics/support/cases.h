// Shapes, meshes and counts that the cases of several areas are made of.
#ifndef JOUNCE_TESTS_PHYSICS_SUPPORT_CASES_H
#define JOUNCE_TESTS_PHYSICS_SUPPORT_CASES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/scene.h"

typedef enum ShapeKind { KIND_BOX, KIND_SPHERE, KIND_CAPSULE, KIND_MESH, SHAPE_KINDS } ShapeKind;

const char *kind_name(int kind);
// A shape that is `size` metres wide. The capsule is twice as high, and the mesh is a cube.
const SceneShape *shape_of_kind(int kind, double size);
// The orientation in which a shape rests: on its side for a capsule, and otherwise upright.
Rotation resting_orientation(int kind);

// Voxelizes at the default resolution, with at most so many particles on the surface.
const SceneShape *voxelize_with_particles(SceneMesh mesh, int particles);
// The voxel size and the particles of a voxelized mesh.
const Pb(Voxels) * voxels_of(const SceneShape *shape);

// A floor at height 0 from the origin along +X and +Z, of irregular triangles.
SceneMesh floor_mesh(double width, double length, double cell_size);

// Sets the height of every vertex to `height`, an expression in the vertex's `x` and `z`.
#define SET_MESH_HEIGHTS(mesh, height)                                                             \
  for (Vec *vertex = (mesh).vertices; vertex < (mesh).vertices + (mesh).vertex_count; vertex++) {  \
    __attribute__((unused)) double x = vertex->x;                                                  \
    __attribute__((unused)) double z = vertex->z;                                                  \
    vertex->y = (height);                                                                          \
  }

static inline int quick_or_full(int quick, int full) { return scene_is_full_run() ? full : quick; }

// A whole number from `low` up to, but not including, `end`.
static inline int draw_integer(SceneRandom *random, int low, int end) {
  return (int)floor(draw_between(random, low, end));
}

static inline Vec draw_direction(SceneRandom *random) { return vec_unit(draw_normal_vec(random)); }

static inline double clamped(double x, double low, double high) { return fmin(fmax(x, low), high); }

// The point nearest to `point` in a box about the origin.
static inline Vec clamp_to_box(Vec point, Vec half_size) {
  return vec(clamped(point.x, -half_size.x, half_size.x),
             clamped(point.y, -half_size.y, half_size.y),
             clamped(point.z, -half_size.z, half_size.z));
}

static inline Vec vec_of_floats(const float values[3]) {
  return vec(values[0], values[1], values[2]);
}

void teleport(SceneBody body, Vec position);
// The YAML gives the other members of ConfigureBody.
void configure_body(SceneBody body, const char *yaml);
// Digs a crater about a point that is given relative to the world's origin.
void dig_crater(SceneWorld *world, double x, double z, double radius, double depth);
// Sets a rectangle of the terrain's samples to one height.
void level_patch(SceneWorld *world, int first_column, int first_row, int columns, int rows,
                 double height);

#endif
