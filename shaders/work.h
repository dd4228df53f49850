// The scratch arrays of one lone vehicle's tick.
//
// GLSL copies an inout argument in and out at every call, and compilers cannot undo that for an
// array that is indexed at run time. So shared code reaches the arrays through a ScratchRef, which
// is a pointer in C, and in GLSL stands for the invocation's own global.
#ifndef JOUNCE_SHADERS_WORK_H
#define JOUNCE_SHADERS_WORK_H

#include "shaders/contact.h"
#include "shaders/layout.h"

// The caller fills `state`, and sets `count` to 0. Near the ground it also sets each wheel's road.
STRUCT(Work) {
  VehicleState state;
  uint32_t count; // of `features`, `keys` and `contacts`
  uint32_t features[MAX_CONTACTS];
  uint64_t keys[MAX_CONTACTS];
  Contact contacts[MAX_CONTACTS];
  Blow blow; // of `contacts`, after a tick near the ground
  float impact_work; // J that `contacts` have done in this tick
  Vec3 road_points[MAX_WHEELS];  // on rough terrain
  Vec3 road_normals[MAX_WHEELS]; // zero where the terrain is smooth
};

#ifdef VULKAN
Work invocation_work;
#define WorkRef uint
#define OWN_WORK 0u
#define WORK(ref) invocation_work
#else
typedef Work *WorkRef;
#define WORK(ref) (*(ref))
#endif

#endif
