// What a body is made of: its form, its mass and its surface. Vehicles and props both have one.
// Points are in the model's axes, measured from the centre of mass.
#ifndef JOUNCE_SHADERS_SOLID_H
#define JOUNCE_SHADERS_SOLID_H

#include "shaders/rotation.h"

#define FORM_BOX 0u
#define FORM_SPHERE 1u
#define FORM_CAPSULE 2u // along Y
#define FORM_MESH 3u
#define FORM_LEVEL 4u // see level/layout.h

#define ROLE_PROP 0u
#define ROLE_STATIC 1u // or kinematic, or frozen: nothing moves it but its own velocities
#define ROLE_WHEELED 2u
#define ROLE_HOVER 3u

#define TRAIT_KINEMATIC 1u
#define TRAIT_FROZEN 2u
#define TRAIT_FORCED 4u

// A filter has a body's layers in its low half, and the layers that it meets in its high half.
#define FILTER_BITS 16u
#define FILTER_DEFAULT 0xffff0001u

// A mesh in the shape pool is its clusters, the particles of each in turn, its distances, and a
// bone for each particle (see level/layout.h). All are floats, in voxels from the middle of the
// grid.
#define SHAPE_CLUSTERS 32u
#define CLUSTER_WORDS 4u // centre, radius
// A point, its normal, the angle within which the normals around it lie, and on an edge half of
// the stretch that it stands for.
#define PARTICLE_WORDS 10u

STRUCT(Box) {
  Vec3 center;
  Vec3 extent; // half the size
};

STRUCT(GridRef) {
  uint32_t first_word;
  uint32_t cluster_size;
  uint32_t sides; // voxels along x, y and z: a byte each
  float voxel_size;
};

STRUCT(Solid) {
  uint32_t form;
  uint32_t role;
  uint32_t filter_bits;
  float radius; // a sphere or capsule is its hull shrunk by this, then grown round again
  Box hull;     // around the form
  Box reach; // around all that can touch: the wheels or a hover car's berth, and a mesh's padding
  GridRef grid;
  Vec3 origin; // the model's own
  float mass;
  Vec3 inertia;
  Quat principal; // turns the axes of `inertia` into the model's
  float friction;
  float restitution;
  float linear_damping; // 1/s
  float angular_damping;
  uint32_t look; // its number in the world
  uint32_t teleports;
  uint32_t own_role; // its role when it is not frozen
  uint32_t traits;
  float threshold; // of its contact events; 0 for its world's
};

#endif
