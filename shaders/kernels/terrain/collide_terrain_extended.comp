#version 460
// collide_terrain.glsl, for cylinders, convex hulls and the children of compounds.
#define KERNEL_SHAPES CONVEX_OR_COMPOUND
#include "shaders/kernels/terrain/collide_terrain.glsl"
