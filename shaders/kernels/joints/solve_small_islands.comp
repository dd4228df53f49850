#version 460
// Reads joints and solver bodies. Solves the small joint islands of a range, and writes impulses
// and velocities. A workgroup handles one island. Registers limit how many run at once, so it is
// as narrow as it can be.
#define SHARED_ACROSS_BARRIER coherent
#define SHARED_IN_ISLAND coherent
#define GROUP_SIZE_ID SIZE_SIMD
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/solve_listed_islands.glsl"

void main() { solve_listed_islands(true); }
