// A mesh's skeleton, by which a level tells the side of a face that each particle belongs on.
//
// Each particle has a node on the medial axis under it. Bones join the nodes in a minimum spanning
// tree, less those that would leave the mesh. shaders/level/layout.h has the record.
#ifndef JOUNCE_GEOMETRY_SKELETON_H
#define JOUNCE_GEOMETRY_SKELETON_H

#include "geometry/distance_grid.h"
#include "shaders/level/layout.h"

// Writes a bone for each particle. `particles` are in voxels from the first voxel.
void skeleton_write(DistanceGrid grid, const Vec3 *particles, uint32_t count, Bone *bones);

#endif
