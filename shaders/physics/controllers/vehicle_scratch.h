// The scratch arrays of one lone vehicle's tick.
//
// GLSL copies an inout argument in and out at every call, and compilers cannot undo that for an
// array that is indexed at run time. So shared code reaches the arrays through a ScratchRef, which
// is a pointer in C, and in GLSL stands for the invocation's own global.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_VEHICLE_SCRATCH_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_VEHICLE_SCRATCH_H

#include "shaders/physics/records/layout.h"
#include "shaders/physics/solver/contact.h"

// The caller fills `state`, and sets `count` to 0. Near the ground it also sets each wheel's road.
STRUCT(VehicleScratch) {
  VehicleState state;
  uint32_t count; // of `features`, `keys` and `contacts`
  uint32_t features[MAX_CONTACTS];
  uint64_t keys[MAX_CONTACTS];
  Contact contacts[MAX_CONTACTS];
  ImpactSum impact;              // of `contacts`, after a tick near the ground
  float impact_work;             // J that `contacts` have done in this tick
  Vec3 road_points[MAX_WHEELS];  // on rough terrain
  Vec3 road_normals[MAX_WHEELS]; // zero where the terrain is smooth
};

#ifdef VULKAN
VehicleScratch invocation_scratch;
#define ScratchRef uint
#define OWN_SCRATCH 0u
#define SCRATCH(ref) invocation_scratch
#else
typedef VehicleScratch *ScratchRef;
#define SCRATCH(ref) (*(ref))
#endif

#endif
