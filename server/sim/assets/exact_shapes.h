// Cooks the shapes that are not voxelized: levels, convex hulls and compounds.
#ifndef JOUNCE_SERVER_SIM_ASSETS_EXACT_SHAPES_H
#define JOUNCE_SERVER_SIM_ASSETS_EXACT_SHAPES_H

#include "server/sim/assets/cooked_mesh.h"

// It validates all of the mesh and the content, which may come from a file.
CookedMesh *exact_shape_cook(const CookDesc *desc, CookProgress *progress, Status *status);

#endif
