// A cooked mesh, which is a voxelized mesh or a level, and how one is cooked. Lengths are in the
// mesh's own units and axes.
#ifndef JOUNCE_SIM_SHAPE_H
#define JOUNCE_SIM_SHAPE_H

#include "geometry/mesh.h"
#include "geometry/watch.h"
#include "gpu/voxelizer.h"
#include "sim/asset.h"

#define SHAPE_MIN_RESOLUTION 8
#define SHAPE_MIN_PARTICLES 8
#define SHAPE_MAX_PARTICLES 4096

typedef struct Recipe {
  Mesh mesh; // Cooking may flip its faces.
  Point offset; // Added to every vertex.
  uint32_t resolution; // This and `particle_budget` are 0 for a level.
  uint32_t particle_budget;
} Recipe;

typedef struct Shape {
  struct Workshop *workshop; // This and the next three members belong to the cooker.
  struct Shape *next;
  uint32_t users;
  Asset *asset; // The CookDesc as an asset, whose id names the mesh.
  // Belongs to the simulation thread. NULL unless the mesh is on the device.
  struct Collider *collider;

  // A level's BVH nodes, or 0 for a voxelized mesh. A level has only a centre, bounds and words.
  uint32_t node_count;
  bool closed;
  bool shell; // The mesh encloses nothing, and has the mass of a skin one voxel thick.
  double volume;
  Point center_of_mass;
  double inertia[3][3]; // at density 1, about the centre of mass
  Point low;
  Point high;

  double voxel_size;
  Point grid_origin; // the centre of the first voxel
  Int3 grid_size;
  // What the device collides, laid out as in shaders/solid.h or shaders/level/layout.h.
  float *words;
  uint32_t word_count;
  float *distances; // Points into `words`. In voxels, negative inside; x varies fastest.
  Vec3 *particles;  // in voxels, from grid_origin
  uint32_t particle_count;
} Shape;

static inline bool shape_is_level(const Shape *cooked) { return cooked->node_count > 0; }

// Checks the settings for voxelizing, not the mesh.
bool recipe_check(const Recipe *desc, Status *status);

Shape *shape_create(Voxelizer *voxelizer, Recipe *desc, Watch *progress, Status *status);
Shape *shape_create_level(const Recipe *desc, Watch *progress, Status *status);
void shape_destroy(Shape *cooked);

size_t cooked_mesh_bytes(const Shape *cooked);

// Converts a point from voxels to the mesh's units.
Point shape_point(const Shape *cooked, Vec3 in_voxels);

#endif
