#version 460
// cast_wheels_bodies.glsl, for wheels on boxes, spheres, capsules and meshes.
#define KERNEL_SHAPES BASIC_SHAPES
#include "shaders/kernels/narrowphase/cast_wheels_bodies.glsl"
