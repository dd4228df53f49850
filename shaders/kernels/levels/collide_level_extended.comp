#version 460
// collide_level.glsl, for cylinders, convex hulls and the children of compounds.
#define KERNEL_SHAPES CONVEX_OR_COMPOUND
#include "shaders/kernels/levels/collide_level.glsl"
