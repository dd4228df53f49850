#version 460
// collide_terrain.glsl, for spheres, capsules and meshes.
#define KERNEL_SHAPES BASIC_SHAPES
#include "shaders/kernels/terrain/collide_terrain.glsl"
