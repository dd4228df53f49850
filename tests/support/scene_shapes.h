// What bodies collide as, and the mass properties that the server finds.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_SHAPES_H
#define JOUNCE_TESTS_SUPPORT_SCENE_SHAPES_H

#include "tests/support/scene_meshes.h"
#include "tests/support/scene_requests.h"

typedef struct SceneShape {
  Pb(Shape) * message; // the id of a voxelized mesh or a level is message->mesh
  bool is_level;
  // As ShapeInfo gives them: unscaled, and with the rows of the inertia tensor at density 1.
  double volume;
  Vec center_of_mass;
  Vec inertia[3];
  Vec bounds_min;
  Vec bounds_max;
} SceneShape;

// Sizes are full extents. A capsule stands along Y, and its height is from tip to tip.
const SceneShape *scene_box(double x, double y, double z);
const SceneShape *scene_cube(double side);
const SceneShape *scene_sphere(double radius);
const SceneShape *scene_capsule(double radius, double height);
const SceneShape *scene_cylinder(double radius, double height);
const SceneShape *scene_hull(const Vec *points, int count);

typedef struct SceneChild {
  const SceneShape *shape;
  Vec position;
  Rotation orientation;
  const char *yaml; // further members of Child, or NULL
} SceneChild;

const SceneShape *scene_compound(const SceneChild *children, int count);

// The schema's default resolution is 64. An equal mesh is cooked only once.
const SceneShape *scene_voxelize(SceneMesh mesh, int resolution);
const SceneShape *scene_voxelized_box(double x, double y, double z, int resolution);
const SceneShape *scene_level(SceneMesh mesh);
// `materials` has a byte for each triangle, and the YAML is the list of SurfaceMaterials.
const SceneShape *scene_level_with_materials(SceneMesh mesh, uint8_t *materials, const char *yaml);
void scene_release_shape(const SceneShape *shape);

// The two halves of scene_voxelize, for a test that steps while the server cooks one mesh.
void scene_start_voxelizing(SceneMesh mesh, int resolution);
const SceneShape *scene_await_shape(void);

#endif
