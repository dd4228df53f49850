#version 460
// Solves the small joint islands for one stage of a substep; see solve_joints.glsl. A workgroup
// handles one island.
#define SHARED_ACROSS_BARRIER coherent
#include "shaders/kernels/common/store.glsl"

layout(local_size_x = LIST_GROUP) in;

#include "shaders/kernels/joints/solve_joints.glsl"
