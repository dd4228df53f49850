// A body's shape, mass and surface properties, for vehicles and props alike. Points are in the
// model's axes, measured from the centre of mass.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_BODY_PROPERTIES_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_BODY_PROPERTIES_H

#include "shaders/physics/math/rotation.h"
#include "shaders/physics/shapes/shape_table.h"

#define ROLE_PROP 0u
#define ROLE_STATIC 1u // also kinematic or frozen: only its own velocities move it
#define ROLE_WHEELED 2u
#define ROLE_HOVER 3u

#define BODY_FLAG_KINEMATIC 1u
#define BODY_FLAG_FROZEN 2u
#define BODY_FLAG_FORCED 4u

// A collision filter has a body's layers in its low half, and the layers that it collides with in
// its high half.
#define FILTER_BITS 16u
#define FILTER_DEFAULT 0xffff0001u

// A mesh in the shape pool is its clusters, the particles of each cluster in turn, its SDF, and a
// bone for each particle (see level_layout.h). All are floats, in voxels from the middle of the
// grid.
#define SHAPE_CLUSTERS 32u
#define CLUSTER_WORDS 4u // centre, radius
// A particle is a point, its normal, the half-angle of the cone of nearby normals, and on an edge
// half of the stretch of edge that it stands for.
#define PARTICLE_WORDS 10u

STRUCT(Box) {
  Vec3 center;
  Vec3 extent; // half the size
};

// Where a mesh is in the shape pool, and the size of its SDF.
STRUCT(SdfRef) {
  uint32_t first_word;
  uint32_t cluster_size;
  uint32_t sides; // voxels along x, y and z: a byte each
  float voxel_size;
};

STRUCT(BodyProperties) {
  uint32_t shape_type; // see shapes/shape_table.h
  uint32_t role;
  uint32_t filter_bits;
  float radius; // a sphere or capsule is `hull` shrunk by this, then rounded by it
  Box hull;     // the box around the shape
  // The box around all that can touch: the wheels or a hover car's avoidance radius, and a mesh's
  // padding.
  Box reach;
  SdfRef sdf;
  Vec3 origin; // the model's origin
  float mass;
  Vec3 inertia;
  Quat principal; // rotates the axes of `inertia` into the model's
  float friction;
  float restitution;
  float linear_damping; // 1/s
  float angular_damping;
  uint32_t look; // the look's number in the world
  uint32_t teleports;
  uint32_t own_role; // its role when it is not frozen
  uint32_t flags;
  float contact_threshold; // 0 to use the world's
};

#endif
