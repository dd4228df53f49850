#version 460
// Reads the pairs of some colours and their solver bodies. Solves them for one stage of a substep,
// and writes impulses and velocities; see solve_pair.glsl. An invocation handles one pair.
#define SHARED_ACROSS_BARRIER coherent
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/solver/solver_body.glsl"

#include "shaders/kernels/solver/solve_pair.glsl"

#include "shaders/kernels/solver/by_colour.glsl"
