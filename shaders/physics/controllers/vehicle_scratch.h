// The scratch arrays of one lone vehicle's tick.
//
// GLSL copies an inout argument in and out at every call, and compilers cannot undo that for an
// array that is indexed at run time. So shared code reaches the arrays through a ScratchRef, which
// is a pointer in C, and in GLSL stands for the invocation's own global.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_VEHICLE_SCRATCH_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_VEHICLE_SCRATCH_H

#include "shaders/physics/records/layout.h"
#include "shaders/physics/solver/contact.h"
#include "shaders/physics/terrain/ground.h"

// A kernel steps a vehicle alone only if it touches nothing but the terrain. The predictor has no
// many-body solver, so it steps one alone among levels and fields too. Those are its obstacles. In
// GLSL there are none, and their code is compiled out.
#ifdef VULKAN
#define HULL_MAX_CONTACTS MAX_CONTACTS
#else
#define HULL_MAX_CONTACTS 24
#endif

// What a hull touches.
STRUCT(ContactSurface) {
  Vec3 velocity;
  float friction;
  float restitution;
};

// The level or field under a wheel in one substep.
STRUCT(WheelSupport) {
  Surface road; // relative to the centre of mass at the start of the tick; it may not exist
  RigidBody body;
  float friction;
};

STRUCT(Obstacles) {
  ContactSurface surfaces[HULL_MAX_CONTACTS];
  WheelSupport supports[MAX_WHEELS];
  float elapsed; // seconds of the tick that the hull has moved for
};

// All that changes as a wheeled vehicle is stepped.
STRUCT(WheeledBody) {
  BodyState body;
  WheeledState vehicle;
  Wheel wheels[MAX_WHEELS];
  CachedContact contacts[MAX_CONTACTS];
};

// The caller fills `state`, and sets `count` to 0. Near the ground it also sets each wheel's road.
STRUCT(VehicleScratch) {
  WheeledBody state;
  uint32_t count; // of `features`, `keys` and `contacts`
  uint32_t features[MAX_CONTACTS];
  uint64_t keys[MAX_CONTACTS];
  Contact contacts[HULL_MAX_CONTACTS];
  ImpactSum impact;              // of `contacts`, after a tick near the ground
  float impact_work;             // J that `contacts` have done in this tick
  Vec3 road_points[MAX_WHEELS];  // on rough terrain
  Vec3 road_normals[MAX_WHEELS]; // zero where the terrain is smooth
#ifndef VULKAN
  Obstacles *obstacles; // NULL if there are none
#endif
};

#ifdef VULKAN
VehicleScratch invocation_scratch;
#define ScratchRef uint
#define OWN_SCRATCH 0u
#define SCRATCH(ref) invocation_scratch
Obstacles no_obstacles;
#define HAS_OBSTACLES(ref) false
#define OBSTACLES(ref) no_obstacles
#else
typedef VehicleScratch *ScratchRef;
#define SCRATCH(ref) (*(ref))
#define HAS_OBSTACLES(ref) ((ref)->obstacles != NULL)
#define OBSTACLES(ref) (*(ref)->obstacles)
#endif

#endif
