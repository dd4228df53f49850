#version 460
// collide_level.glsl, for boxes, spheres, capsules and meshes.
#define KERNEL_SHAPES BASIC_SHAPES
#include "shaders/kernels/levels/collide_level.glsl"
