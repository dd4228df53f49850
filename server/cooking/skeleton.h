// A mesh's skeleton, by which a level tells the side of a face that each particle belongs on.
//
// Each particle has a node on the medial axis under it. Bones join the nodes in a minimum spanning
// tree, less those that would leave the mesh. shaders/physics/records/level_layout.h has the
// record.
#ifndef JOUNCE_SERVER_COOKING_SKELETON_H
#define JOUNCE_SERVER_COOKING_SKELETON_H

#include "server/cooking/sdf_grid.h"
#include "shaders/physics/records/level_layout.h"

// Writes a bone for each particle. `particles` are in voxels from the first voxel.
void skeleton_write(SdfGrid grid, const Vec3 *particles, uint32_t count, Bone *bones);

#endif
