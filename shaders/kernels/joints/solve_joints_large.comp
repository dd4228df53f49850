#version 460
// Solves the large joint islands for one stage of a substep; see solve_joints.glsl. A workgroup
// handles one island.
#define SHARED_ACROSS_BARRIER coherent
#include "shaders/kernels/common/store.glsl"

layout(local_size_x_id = SIZE_LARGE_ISLAND) in;

#include "shaders/kernels/joints/solve_joints.glsl"
