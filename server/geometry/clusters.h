// Turns a mesh's particles into the probes that the narrow phase reads: each with its normal, its
// cone and its stretch of edge, grouped into bounded clusters. shaders/solid.h has the layout.
// Lengths are in voxels.
#ifndef JOUNCE_GEOMETRY_CLUSTERS_H
#define JOUNCE_GEOMETRY_CLUSTERS_H

#include "geometry/distance_grid.h"

// The count of particles in each cluster. A cluster with too few repeats some.
uint32_t clusters_size(uint32_t particle_count);
uint32_t clusters_words(uint32_t particle_count);

// `particles` are measured from the first voxel and sorted best first, an order that each cluster
// keeps. `area` is that of the whole surface. `ordered` gets the particles of each cluster in turn.
void clusters_write(DistanceGrid grid, const Vec3 *particles, uint32_t count, float area,
                    float *words, Vec3 *ordered);

#endif
