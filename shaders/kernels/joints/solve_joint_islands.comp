#version 460
// Reads joints and solver bodies. Solves the joint islands of a range that are not small, and
// writes impulses and velocities. A workgroup handles one island.
#define SHARED_ACROSS_BARRIER coherent
#define SHARED_IN_ISLAND coherent
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/solve_listed_islands.glsl"

void main() { solve_listed_islands(false); }
