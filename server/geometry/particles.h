// Chooses a budget of particles from points of a surface.
#ifndef JOUNCE_GEOMETRY_PARTICLES_H
#define JOUNCE_GEOMETRY_PARTICLES_H

#include <stddef.h>

#include "geometry/mesh.h"
#include "shaders/voxel/layout.h"

#define PARTICLE_TIPS 98

// A mesh lies on its outermost vertices, which the grid misses on a part that is thinner than a
// block of voxels. Writes the farthest one in each of PARTICLE_TIPS directions, measured from `low`
// and times `scale`. The mesh must have been surveyed.
void particles_find_tips(const Mesh *mesh, Vec3 low, float scale, Vec3 *tips);

// Each next particle is the candidate farthest from those before, with the distance of an outermost
// tip counted eight times, a corner's four times and an edge's twice. So any first part of the
// result covers the shape too. Returns how many it wrote: fewer than `budget` if the candidates run
// out.
uint32_t particles_choose(const Candidate *candidates, size_t count, const Vec3 *tips,
                          uint32_t budget, Vec3 *particles);

#endif
