#version 460
// cast_wheels_bodies.glsl, for wheels on cylinders, convex hulls and compounds.
#define KERNEL_SHAPES CONVEX_OR_COMPOUND
#include "shaders/kernels/narrowphase/cast_wheels_bodies.glsl"
