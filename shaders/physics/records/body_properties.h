// A body's shape, mass and surface properties, for vehicles and props alike. Points are in the
// model's axes, measured from the centre of mass.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_BODY_PROPERTIES_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_BODY_PROPERTIES_H

#include "shaders/physics/math/rotation.h"
#include "shaders/physics/records/controller_table.h"
#include "shaders/physics/shapes/shape_table.h"

// Only a dynamic body has mass. A kinematic one moves at the velocities that it is given.
#ifdef VULKAN
const uint BODY_DYNAMIC = 0u, BODY_STATIC = 1u, BODY_KINEMATIC = 2u;
#else
typedef enum BodyType { BODY_DYNAMIC, BODY_STATIC, BODY_KINEMATIC } BodyType;
#endif

// A dynamic body is BODY_STATIC for as long as it is frozen.
#define BODY_FLAG_FROZEN 2u
#define BODY_FLAG_FORCED 4u
// The world axes that it cannot move along, and those that it cannot turn about: three bits each,
// for X, Y and Z.
#define BODY_LINEAR_LOCKS_SHIFT 8u
#define BODY_ANGULAR_LOCKS_SHIFT 11u
#define BODY_FLAG_LOCKS 0x3f00u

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

// Everything in the shape pool starts at a multiple of four words, so a kernel can read it as
// these.
STRUCT(ShapeQuad) {
  Vec3 vector;
  uint32_t word;
};

#define SHAPE_QUAD_WORDS 4u

// Where a mesh is in the shape pool, and the size of its SDF. level_layout.h and convex_layout.h
// say what the members mean for the other cooked shapes.
STRUCT(SdfRef) {
  uint32_t first_word;
  uint32_t cluster_size;
  uint32_t sides; // voxels along x, y and z: a byte each
  float voxel_size;
};

STRUCT(BodyProperties) {
  uint32_t shape_type; // see shapes/shape_table.h
  uint32_t body_type;
  uint32_t controller; // its kind; see controller_table.h
  float radius;        // a sphere or capsule is `hull` shrunk by this, then rounded by it
  Box hull;            // the box around the shape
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
  float rolling_resistance; // the resisting torque, over the normal force times the radius
  uint32_t look;            // the look's number in the world
  uint32_t teleports;
  uint32_t filter_bits;
  uint32_t flags;
  float contact_threshold; // 0 to use the world's
  float part_restitution;  // the greatest that a child of its shape, or a triangle, has of its own
  uint32_t padding[2];
};

// The type that a body has when it is not frozen.
SHARED uint32_t thawed_body_type(uint32_t body_type, uint32_t flags) {
  return (flags & BODY_FLAG_FROZEN) != 0u ? TO_UINT(BODY_DYNAMIC) : body_type;
}

#endif
