// The arrays that one vehicle's tick works in.
//
// GLSL copies an inout argument in and out at every call, and compilers cannot undo that for an
// array that is indexed at run time. So shared code reaches these through a WorkRef, which is a
// pointer in C, and in GLSL stands for the invocation's own global.
#ifndef JOUNCE_SHADERS_WORK_H
#define JOUNCE_SHADERS_WORK_H

#include "shaders/contact.h"
#include "shaders/layout.h"

// The caller fills `state`, and sets `count` to 0. Near the ground it also sets each wheel's road.
STRUCT(Work) {
  VehicleState state;
  uint32_t count; // of each array below
  uint32_t features[MAX_CONTACTS];
  uint64_t keys[MAX_CONTACTS];
  Contact contacts[MAX_CONTACTS];
  Blow blow;                     // of those contacts, after a tick near the ground
  float impact_work;             // J that they have done in this tick
  Vec3 road_points[MAX_WHEELS];  // on rough terrain
  Vec3 road_normals[MAX_WHEELS]; // zero where it is smooth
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
