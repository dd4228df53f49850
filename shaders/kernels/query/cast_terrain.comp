#version 460
// cast_terrain.glsl, for rays and spheres.
#include "shaders/kernels/query/cast_terrain.glsl"
