#version 460
// Reads rays, the BVH and its bodies. Shortens each ray to the first mesh or level that it hits. An
// invocation handles one ray.
#define KERNEL_SHAPES BASIC_SHAPES
#define WANTED_SHAPES HOLDS_MESHES
#include "shaders/kernels/query/cast_bodies.glsl"
