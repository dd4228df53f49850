// A cooked mesh, which is a voxelized mesh or a level, and how one is cooked. Lengths are in the
// mesh's own units and axes.
#ifndef JOUNCE_SERVER_SIM_ASSETS_COOKED_MESH_H
#define JOUNCE_SERVER_SIM_ASSETS_COOKED_MESH_H

#include "common/geometry/cook_progress.h"
#include "common/geometry/mesh.h"
#include "gpu/voxelizer.h"
#include "server/sim/assets/asset.h"

#define COOK_MIN_RESOLUTION 8
#define COOK_MIN_PARTICLES 8
#define COOK_MAX_PARTICLES 4096

typedef struct CookDesc {
  Mesh mesh;           // Cooking may flip its faces.
  Point offset;        // Added to every vertex.
  uint32_t resolution; // This and `particle_budget` are 0 for a level.
  uint32_t particle_budget;
} CookDesc;

typedef struct CookedMesh {
  struct ShapeCooker *cooker; // This and the next three members belong to the cooker.
  struct CookedMesh *next;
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
  // What the device collides, laid out as in shaders/physics/records/body_properties.h or
  // shaders/physics/records/level_layout.h.
  float *words;
  uint32_t word_count;
  float *sdf;      // Points into `words`. In voxels, negative inside; x varies fastest.
  Vec3 *particles; // in voxels, from grid_origin
  uint32_t particle_count;
} CookedMesh;

static inline bool cooked_mesh_is_level(const CookedMesh *cooked) { return cooked->node_count > 0; }

// Checks the settings for voxelizing, not the mesh.
bool cook_desc_check(const CookDesc *desc, Status *status);

CookedMesh *cooked_mesh_create(Voxelizer *voxelizer, CookDesc *desc, CookProgress *progress,
                               Status *status);
CookedMesh *cooked_mesh_create_level(const CookDesc *desc, CookProgress *progress, Status *status);
void cooked_mesh_destroy(CookedMesh *cooked);

size_t cooked_mesh_bytes(const CookedMesh *cooked);

// Converts a point from voxels to the mesh's units.
Point cooked_mesh_point(const CookedMesh *cooked, Vec3 in_voxels);

#endif
