#version 460
// collide_sdf.glsl, for a mesh against a cylinder, a convex hull or a child.
#define KERNEL_SHAPES ANY_SHAPE
#include "shaders/kernels/narrowphase/collide_sdf.glsl"
