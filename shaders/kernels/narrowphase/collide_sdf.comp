#version 460
// collide_sdf.glsl, for boxes, spheres, capsules and meshes.
#define KERNEL_SHAPES BASIC_SHAPES
#include "shaders/kernels/narrowphase/collide_sdf.glsl"
