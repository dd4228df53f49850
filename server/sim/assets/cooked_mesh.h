// A cooked shape, which is a voxelized mesh, a level, a convex hull or a compound, and what one is
// cooked from. Lengths are in the shape's own units and axes.
#ifndef JOUNCE_SERVER_SIM_ASSETS_COOKED_MESH_H
#define JOUNCE_SERVER_SIM_ASSETS_COOKED_MESH_H

#include "common/geometry/cook_progress.h"
#include "common/geometry/mesh.h"
#include "server/cooking/convex_hull.h"
#include "server/sim/assets/asset.h"

#define COOK_MAX_PARTICLES 4096

typedef struct CookDesc {
  Mesh mesh;           // Cooking may flip its faces.
  Point offset;        // Added to every vertex.
  uint32_t resolution; // This and `particle_budget` are 0 unless the mesh is to be voxelized.
  uint32_t particle_budget;
  // A packed ShapeContent, or nothing for a voxelized mesh or a plain level. It is not owned.
  const uint8_t *content;
  size_t content_size;
} CookDesc;

// What clients are told of a compound's child.
typedef struct ChildLabel {
  uint64_t tag;
  uint32_t number;
} ChildLabel;

typedef struct CookedMesh {
  struct ShapeCooker *cooker; // This and the next three members belong to the cooker.
  struct CookedMesh *next;
  Asset *asset; // The CookDesc as an asset, whose id names the mesh.
  uint32_t users;
  uint32_t shape_type;
  // Belongs to the simulation thread. NULL unless the mesh is on the device.
  struct Collider *collider;

  ShapeMeasures measures; // A level has only a centre and bounds.
  // What the device collides, laid out as the headers in shaders/physics/records describe.
  float *words;
  uint32_t word_count;
  float part_restitution;
  SdfRef grid;       // Without its address and its scale.
  double voxel_size; // It is 1 unless the mesh is voxelized.
  Asset *surface;    // The plain mesh that clients get, or NULL if `asset` is that.
  Asset *materials;  // Of a level that has them: its ShapeContent.

  // Of a voxelized mesh.
  bool closed;
  bool shell;        // The mesh encloses nothing, and has the mass of a skin one voxel thick.
  Point grid_origin; // the centre of the first voxel
  Int3 grid_size;
  float *sdf;      // Points into `words`. In voxels, negative inside; x varies fastest.
  Vec3 *particles; // in voxels, from grid_origin
  uint32_t particle_count;

  ConvexHull *hull;   // Of a convex hull.
  double hull_error;  // Of that, or the greatest among a compound's hulls.
  ChildLabel *labels; // Of a compound, by CompoundChild.number.
  uint32_t given_children;
} CookedMesh;

// It is otherwise empty.
CookedMesh *cooked_mesh_create(uint32_t shape_type);
// Takes over the memory of `words`.
void cooked_mesh_take_words(CookedMesh *cooked, Bytes *words);
void cooked_mesh_destroy(CookedMesh *cooked);

size_t cooked_mesh_bytes(const CookedMesh *cooked);

// The asset that docs/reference/protocol.md lays out, with its id.
Asset *cook_desc_to_asset(const CookDesc *desc);

static inline Asset *cooked_mesh_surface(const CookedMesh *cooked) {
  return cooked->surface != NULL ? cooked->surface : cooked->asset;
}

// Converts a point from voxels to the mesh's units.
Point cooked_mesh_point(const CookedMesh *cooked, Vec3 in_voxels);

#endif
