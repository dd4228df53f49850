// Turns a mesh's particles into the probes that the narrow phase reads: each with its normal, its
// cone and its stretch of edge, grouped into bounded clusters.
// shaders/physics/records/body_properties.h has the layout. Lengths are in voxels.
#ifndef JOUNCE_SERVER_COOKING_CLUSTERS_H
#define JOUNCE_SERVER_COOKING_CLUSTERS_H

#include "server/cooking/sdf_grid.h"

// The count of particles in each cluster. A cluster with too few repeats some.
uint32_t clusters_size(uint32_t particle_count);
uint32_t clusters_words(uint32_t particle_count);

// `particles` are measured from the first voxel and sorted best first, an order that each cluster
// keeps. `area` is that of the whole surface. `ordered` gets the particles of each cluster in turn.
void clusters_write(SdfGrid grid, const Vec3 *particles, uint32_t count, float area, float *words,
                    Vec3 *ordered);

#endif
