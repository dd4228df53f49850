// Chooses a budget of particles from points of a surface.
#ifndef JOUNCE_SERVER_COOKING_PARTICLES_H
#define JOUNCE_SERVER_COOKING_PARTICLES_H

#include <stddef.h>

#include "common/geometry/mesh.h"
#include "shaders/physics/records/voxel_layout.h"

#define PARTICLE_TIPS 98

// A mesh rests on its outermost vertices, or tips, which the grid misses on a part that is thinner
// than a block of voxels. Writes the farthest vertex in each of PARTICLE_TIPS directions, measured
// from `low` and times `scale`. The mesh must have passed mesh_measure.
void particles_find_tips(const Mesh *mesh, Vec3 low, float scale, Vec3 *tips);

// Farthest-point sampling: each next particle is the candidate farthest from those before, with the
// distance of a tip counted eight times, a corner's four times and an edge's twice. So any prefix
// of the result covers the shape too. Returns how many it wrote, which is fewer than `budget` if
// the candidates run out.
uint32_t particles_choose(const ParticleCandidate *candidates, size_t count, const Vec3 *tips,
                          uint32_t budget, Vec3 *particles);

#endif
