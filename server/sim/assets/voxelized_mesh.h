// Cooks a mesh into an SDF and particles.
#ifndef JOUNCE_SERVER_SIM_ASSETS_VOXELIZED_MESH_H
#define JOUNCE_SERVER_SIM_ASSETS_VOXELIZED_MESH_H

#include "gpu/voxelizer.h"
#include "server/sim/assets/cooked_mesh.h"

#define COOK_MIN_RESOLUTION 8
#define COOK_MIN_PARTICLES 8

// Checks the settings for voxelizing, not the mesh.
bool cook_desc_check(const CookDesc *desc, Status *status);

CookedMesh *voxelized_mesh_cook(Voxelizer *voxelizer, CookDesc *desc, CookProgress *progress,
                                Status *status);

#endif
